import Espalier
import EspalierHTTP
import Foundation

/// Hubs on loopback, while 2,000 devices of 100 users wait for changes that never come.
struct HubMeasures {
  private static let toggles: Int = 1_000
  /// Numbers the users who push. Those below them wait, and the next two toggle.
  private static let pushers: Range<Int> = 100..<164
  private static let pushes: Int = 4_000

  private let subject: Subject
  /// Holds the running hubs, at which devices take turns.
  private let hubs: [HubProcess]
  private let upsert: UpsertBaseline

  /// Measures one hub on a SQLite file.
  ///
  /// Pushes are bound by the cores, which the clients share, and their baseline by the disk. So that
  /// ratio rises with a faster processor or a slower disk.
  static func onFile(folder: URL, espalier: String) async throws -> [Finding] {
    let measures = try HubMeasures(
      hubs: 1, on: folder.appending(path: "hub.db").path, folder: folder, espalier: espalier)
    defer { measures.stop() }
    let findings = try await measures.whileDevicesWait { load in
      let times = try Timing.race(
        rounds: 5, Timing.Contender { _ in try load.push(pushes) },
        Timing.Contender(repeats: pushes, work: measures.upsert.commit))
      return Finding(
        "A push, from 64 clients / a durable commit", times[0] / pushes, atLeast: 1,
        fasterThan: times[1])
    }
    return findings + [
      Finding(
        "Peak memory, with 2,000 devices waiting", try measures.hubs[0].peakMegabytes(),
        atMost: 150, unit: "MB")
    ]
  }

  /// Measures two hubs on one PostgreSQL server. A toggle goes to one, and is awaited on the other.
  static func onPostgres(folder: URL, espalier: String) async throws -> [Finding] {
    let server = try PostgresProcess(in: folder)
    defer { server.stop() }
    let measures = try HubMeasures(hubs: 2, on: server.url, folder: folder, espalier: espalier)
    defer { measures.stop() }
    let findings = try await measures.whileDevicesWait { load in
      let rounds = try (0..<5).map { _ in
        (
          push: try ContinuousClock().measure { try load.push(4 * pushes) } / (4 * pushes),
          upsert: try server.timeOfUpsert(clients: pushers.count, each: 4 * pushes / pushers.count)
        )
      }
      return Finding(
        "A push, from 64 clients through two hubs / an upsert in pgbench from as many",
        rounds.map(\.push).median, atMost: 2, times: rounds.map(\.upsert).median)
    }
    let waiting = try measures.hubs[0].waitingDevices(10_000, users: pushers.lowerBound)
    let memory = try measures.hubs[0].peakMegabytes()
    let connections = try server.connectionsOfHubs()
    try RawClient.requireSilence(of: waiting)
    return findings + [
      Finding("Peak memory of a hub, with 10,000 devices waiting", memory, atMost: 150, unit: "MB"),
      Finding(
        "Its connections to the database then, and the other hub's", connections, atMost: 16,
        unit: "in all"),
    ]
  }

  /// Starts the hubs, after raising the limit on open files for their thousands of devices.
  private init(hubs count: Int, on database: String, folder: URL, espalier: String) throws {
    #if os(Linux)
      var files = rlimit()
      getrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
      files.rlim_cur = files.rlim_max
      setrlimit(Int32(RLIMIT_NOFILE.rawValue), &files)
    #endif
    subject = try Subject(
      source: SyntheticTree.bushy.write(nodes: 10_000, in: folder), folder: folder,
      espalier: espalier)
    upsert = try UpsertBaseline(beside: subject, synchronous: "FULL")
    hubs = try HubProcess.start(
      count, on: database, users: Self.pushers.upperBound + 2, espalier: espalier, folder: folder)
  }

  /// Stops every hub.
  private func stop() {
    for hub in hubs { hub.stop() }
  }

  /// Measures latency and throughput, and throws if a waiting device was woken meanwhile.
  private func whileDevicesWait(throughput: (PushLoad) throws -> Finding) async throws -> [Finding]
  {
    let waiting = try hubs.flatMap {
      try $0.waitingDevices(2_000 / hubs.count, users: Self.pushers.lowerBound)
    }
    let findings = [
      try await latency(user: Self.pushers.upperBound, throughCommands: false),
      try await latency(user: Self.pushers.upperBound + 1, throughCommands: true),
      try throughput(
        PushLoad(clients: Self.pushers.map { try RawClient(of: hubs[$0 % hubs.count], user: $0) })),
    ]
    try RawClient.requireSilence(of: waiting)
    return findings
  }

  /// Times toggles from before one on a device until another device's outline has its row changes.
  private func latency(user number: Int, throughCommands: Bool) async throws -> Finding {
    let user = "user\(number)"
    let clients = try hubs.map { try HubClient(url: $0.url, token: $0.tokens[number]) }
    var outlines: [Outline] = []
    var watches: [Task<Void, any Error>] = []
    var commands: [Process] = []
    defer {
      for watch in watches { watch.cancel() }
      for command in commands { kill(command.processIdentifier, SIGKILL) }
    }
    for device in 0..<2 {
      let hub = hubs[device % hubs.count]
      let client = clients[device % hubs.count]
      let path = try subject.scratchPath("\(user)-\(device).db")
      try Store(path: subject.storePath).backUp(to: path)
      let store = try Store(path: path)
      outlines.append(try store.user(named: user).tree().outline())
      guard throughCommands else {
        watches.append(Task { try await store.user(named: user).keepInSync(with: client) })
        continue
      }
      let command = Process()
      command.executableURL = URL(filePath: subject.espalier)
      command.arguments = ["sync", hub.url.absoluteString, "--watch", "--db", path, "--user", user]
      command.environment = ["ESPALIER_TOKEN": hub.tokens[number]]
      command.standardOutput = FileHandle.nullDevice
      try command.run()
      commands.append(command)
    }
    var signals = outlines[1].refreshSignals().makeAsyncIterator()
    var latencies: [Duration] = []
    var baselines: [Duration] = []
    for turn in -20..<Self.toggles {
      var start: ContinuousClock.Instant = .now
      try outlines[0].toggle("0")
      while try outlines[1].refresh().count != outlines[0].count { _ = await signals.next() }
      if turn >= 0 { latencies.append(start.duration(to: .now)) }
      try await Task.sleep(for: .milliseconds(10))
      start = .now
      try await clients[0].checkHealth()
      try upsert.commit(turn: turn + 20)
      baselines.append(start.duration(to: .now))
    }
    return Finding(
      "A toggle until its row changes elsewhere, p99, with \(throughCommands ? "`sync --watch`" : "the library") / a round trip and a durable commit",
      latencies.sorted()[Self.toggles * 99 / 100], atMost: 20,
      times: baselines.median)
  }
}
