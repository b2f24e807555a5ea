import Espalier
import EspalierHTTP
import Foundation

/// The hub on loopback, while 2,000 devices of 100 users wait for changes that never come.
struct HubMeasures {
  private static let toggles: Int = 1_000
  private static let pushers: Range<Int> = 100..<164

  private let subject: Subject
  private let hub: HubProcess
  private let commit: UpsertBaseline

  static func run(folder: URL, espalier: String) async throws -> [Finding] {
    #if os(Linux)
      var files = rlimit()
      getrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
      files.rlim_cur = files.rlim_max
      setrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
    #endif
    let subject = try Subject(
      source: SyntheticTree.bushy.write(nodes: 10_000, in: folder), folder: folder,
      espalier: espalier)
    let hub = try HubProcess(espalier: espalier, folder: folder, users: pushers.upperBound + 2)
    defer { hub.stop() }
    let measures = HubMeasures(
      subject: subject, hub: hub, commit: try UpsertBaseline(beside: subject, synchronous: "FULL"))
    let waiting = try (0..<2_000).map { try RawClient(of: hub, user: $0 % pushers.lowerBound) }
    for client in waiting { try client.send("GET /v1/wait?cursor=0-0&timeout=120") }
    let findings = [
      try await measures.latency(user: pushers.upperBound, throughCommands: false),
      try await measures.latency(user: pushers.upperBound + 1, throughCommands: true),
      try measures.throughput(),
    ]
    guard RawClient.ready(among: waiting, within: 0).isEmpty else {
      throw BenchmarkError("some devices did not keep waiting")
    }
    return findings + [
      Finding(
        "Peak memory, with 2,000 devices waiting", try hub.peakMegabytes(), atMost: 150, unit: "MB")
    ]
  }

  private func throughput() throws -> Finding {
    let load = PushLoad(clients: try Self.pushers.map { try RawClient(of: hub, user: $0) })
    let count = 4_000
    let times = try Timing.race(
      rounds: 5, Timing.Contender { _ in try load.push(count) },
      Timing.Contender(repeats: count, work: commit.commit))
    return Finding(
      "A push, from 64 clients / a durable commit", times[0] / count, atLeast: 1,
      fasterThan: times[1])
  }

  /// From before a toggle on one device until the other's outline has its row changes.
  private func latency(user number: Int, throughCommands: Bool) async throws -> Finding {
    let user = "user\(number)"
    let client = try HubClient(url: hub.url, token: hub.tokens[number])
    var (outlines, watches, commands): ([Outline], [Task<Void, any Error>], [Process]) = (
      [], [], []
    )
    defer {
      for watch in watches { watch.cancel() }
      for command in commands { kill(command.processIdentifier, SIGKILL) }
    }
    for device in 0..<2 {
      let path = try subject.scratchPath("\(user)-\(device).db")
      try Store(path: subject.storePath).backUp(to: path)
      let store = try Store(path: path)
      outlines.append(try store.tree().outline(user: user))
      guard throughCommands else {
        watches.append(Task { try await store.keepInSync(user: user, with: client) })
        continue
      }
      let command = Process()
      command.executableURL = URL(filePath: subject.espalier)
      command.arguments = ["sync", hub.url.absoluteString, "--watch", "--db", path, "--user", user]
      (command.environment, command.standardOutput) = (
        ["ESPALIER_TOKEN": hub.tokens[number]], FileHandle.nullDevice
      )
      try command.run()
      commands.append(command)
    }
    var signals = outlines[1].refreshSignals().makeAsyncIterator()
    var (latencies, baselines): ([Duration], [Duration]) = ([], [])
    for turn in -20..<Self.toggles {
      var start: ContinuousClock.Instant = .now
      try outlines[0].toggle("0")
      while try outlines[1].refresh().count != outlines[0].count { _ = await signals.next() }
      if turn >= 0 { latencies.append(start.duration(to: .now)) }
      try await Task.sleep(for: .milliseconds(10))
      start = .now
      try await client.checkHealth()
      try commit.commit(turn: turn + 20)
      baselines.append(start.duration(to: .now))
    }
    return Finding(
      "A toggle until its row changes elsewhere, p99, with \(throughCommands ? "`sync --watch`" : "the library") / a round trip and a durable commit",
      latencies.sorted()[Self.toggles * 99 / 100], atMost: 20,
      times: baselines.sorted()[baselines.count / 2])
  }
}
