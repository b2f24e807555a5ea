import Foundation

/// What a running process has used so far, as Linux tells it.
struct ProcessUsage {
  let id: pid_t

  /// Returns the most memory that it has held.
  func peakMegabytes() throws -> Double {
    try number(after: words(in: "status").drop { $0 != "VmHWM:" }, skipping: 1) * 1_024 / 1e6
  }

  /// Returns its processor time, in its own code and in the kernel.
  func processorSeconds() throws -> Double {
    let fields = try words(in: "stat")
    return try (number(after: fields, skipping: 13) + number(after: fields, skipping: 14))
      / Double(sysconf(Int32(_SC_CLK_TCK)))
  }

  /// Reads one of its files under `/proc`.
  private func words(in file: String) throws -> ArraySlice<Substring> {
    try String(contentsOfFile: "/proc/\(id)/\(file)", encoding: .utf8).split(
      whereSeparator: \.isWhitespace)[...]
  }

  /// Reads the number that follows `count` other words.
  private func number(after words: ArraySlice<Substring>, skipping count: Int) throws -> Double {
    guard let number = words.dropFirst(count).first.flatMap({ Double($0) }) else {
      throw BenchmarkError("cannot read what process \(id) has used")
    }
    return number
  }
}
