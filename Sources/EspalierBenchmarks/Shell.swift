import Foundation

/// Runs whole commands, with their output thrown away.
enum Shell {
  /// Spawned directly: `Process` adds more time than the shortest commands take.
  static func run(_ words: [String], input: String = "/dev/null") throws {
    #if canImport(Darwin)
      var actions: posix_spawn_file_actions_t?
    #else
      var actions: posix_spawn_file_actions_t = posix_spawn_file_actions_t()
    #endif
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0)
    for descriptor in [STDOUT_FILENO, STDERR_FILENO] {
      posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0)
    }
    let arguments: [UnsafeMutablePointer<CChar>?] = words.map { strdup($0) } + [nil]
    defer { for argument in arguments { free(argument) } }
    var process: pid_t = 0
    var status: Int32 = 0
    guard posix_spawnp(&process, words[0], &actions, nil, arguments, [nil]) == 0,
      waitpid(process, &status, 0) == process, status == 0
    else { throw BenchmarkError("this failed: \(words.joined(separator: " "))") }
  }

  /// The command's peak memory, from GNU time. A child of this process would inherit its peak.
  static func peakMegabytes(_ words: [String], scratch: URL) throws -> Double {
    let report: URL = scratch.appending(path: "peak")
    try run(["/usr/bin/time", "-f", "%M", "-o", report.path] + words)
    let text: String = try String(contentsOf: report, encoding: .utf8)
    guard let kibibytes: Double = Double(text.trimmingCharacters(in: .newlines)) else {
      throw BenchmarkError("time printed \(text)")
    }
    return kibibytes * 1_024 / 1e6
  }
}
