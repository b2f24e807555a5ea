import Foundation

/// Runs whole commands, with their output thrown away.
enum Shell {
  /// Runs a command to its end, and throws if it fails.
  static func run(_ words: [String], input: String = "/dev/null") throws {
    let process = try spawn(words, input: input, output: "/dev/null", inOwnSession: false)
    var status: Int32 = 0
    guard waitpid(process, &status, 0) == process, status == 0 else {
      throw BenchmarkError("this failed: \(words.joined(separator: " "))")
    }
  }

  /// Returns what a command prints, without its last line break.
  static func output(of words: [String]) throws -> String {
    let process = Process()
    let pipe = Pipe()
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments = words
    process.standardOutput = pipe
    try process.run()
    let text = String(decoding: pipe.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      throw BenchmarkError("this failed: \(words.joined(separator: " "))")
    }
    return text.trimmingCharacters(in: .newlines)
  }

  /// Starts a command directly, since `Process` adds more time than the shortest commands take. In a
  /// session of its own, a terminal that it opens becomes its controlling one.
  static func spawn(_ words: [String], input: String, output: String, inOwnSession: Bool) throws
    -> pid_t
  {
    #if canImport(Darwin)
      var actions: posix_spawn_file_actions_t?
      var attributes: posix_spawnattr_t?
      let ownSession: Int16 = 0x400
    #else
      var actions = posix_spawn_file_actions_t()
      var attributes = posix_spawnattr_t()
      let ownSession: Int16 = 0x80
    #endif
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setflags(&attributes, inOwnSession ? ownSession : 0)
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0)
    for descriptor in [STDOUT_FILENO, STDERR_FILENO] {
      posix_spawn_file_actions_addopen(&actions, descriptor, output, O_RDWR, 0)
    }
    let arguments = words.map { strdup($0) } + [nil]
    defer { for argument in arguments { free(argument) } }
    var process: pid_t = 0
    guard posix_spawnp(&process, words[0], &actions, &attributes, arguments, [nil]) == 0 else {
      throw BenchmarkError("cannot start \(words[0])")
    }
    return process
  }

  /// Runs a command, and returns its peak memory. GNU time measures it, since a child of this process
  /// would inherit this one's peak.
  static func peakMegabytes(_ words: [String], input: String = "/dev/null", scratch: URL) throws
    -> Double
  {
    let report = scratch.appending(path: "peak")
    try run(["/usr/bin/time", "-f", "%M", "-o", report.path] + words, input: input)
    let text = try String(contentsOf: report, encoding: .utf8)
    guard let kibibytes = Double(text.trimmingCharacters(in: .newlines)) else {
      throw BenchmarkError("time printed \(text)")
    }
    return kibibytes * 1_024 / 1e6
  }
}
