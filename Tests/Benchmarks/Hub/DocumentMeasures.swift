import Espalier
import EspalierHTTP
import Foundation

/// What the number of trees costs a sync and a watch, and what signed tokens cost a push.
enum DocumentMeasures {
  /// Is one past a thousand, and the edits go to the last, so a watch that stopped at a thousand would hang.
  private static let manyTrees: Int = 1_001
  private static let edits: Int = 300
  private static let pushers: Int = 64
  private static let pushes: Int = 4_000

  /// Measures a hub on a file, and then one on PostgreSQL.
  static func run(folder: URL, espalier: String) async throws -> [Finding] {
    let server = try PostgresProcess(in: folder)
    defer { server.stop() }
    let issuer = try SigningIssuer(in: folder)
    var findings: [Finding] = []
    for (place, database) in [
      ("a file", folder.appending(path: "hub.db").path), ("PostgreSQL", server.url),
    ] {
      let hub = try HubProcess.start(
        1, on: database, users: pushers + 4,
        options: issuer.options + ["--max-trees", "2000", "--max-rate", "100000"],
        espalier: espalier, folder: folder)[0]
      defer { hub.stop() }
      findings += try await measureTrees(on: hub, place: place)
      findings.append(try measurePushes(on: hub, signedBy: issuer, place: place))
    }
    return findings
  }

  private static func measureTrees(on hub: HubProcess, place: String) async throws -> [Finding] {
    let one = try await SharedTrees(1, on: hub, owner: pushers)
    let many = try await SharedTrees(manyTrees, on: hub, owner: pushers + 2)
    let idle = try await many.requestsOfIdleSync()
    var times: (one: [Duration], many: [Duration]) = ([], [])
    let watches = one.watch() + many.watch()
    defer { for watch in watches { watch.cancel() } }
    var before = many.requestCounts
    for turn in -20..<edits {
      if turn == 0 {
        times = ([], [])
        before = many.requestCounts
      }
      times.one.append(try await one.timeOfEdit(turn))
      times.many.append(try await many.timeOfEdit(turn))
    }
    let requests = Double(zip(many.requestCounts, before).map(-).max() ?? 0) / Double(edits)
    return [
      Finding(
        "An idle sync of 1,001 trees, on \(place)", Double(idle), atMost: 3, unit: "requests"),
      Finding(
        "A watched edit among them, from the busier device", requests, atMost: 4, unit: "requests"),
      Finding(
        "That edit until another user has it / with one tree", times.many.median, atMost: 1.5,
        times: times.one.median),
    ]
  }

  private static func measurePushes(
    on hub: HubProcess, signedBy issuer: SigningIssuer, place: String
  ) throws -> Finding {
    let plain = PushLoad(clients: try (0..<pushers).map { try RawClient(of: hub, user: $0) })
    let signed = PushLoad(
      clients: try (1_000..<1_000 + pushers).map {
        try RawClient(of: hub, user: $0, token: issuer.token(for: "user\($0)"))
      })
    let times = try Timing.race(
      rounds: 7, Timing.Contender { _ in try signed.push(pushes) },
      Timing.Contender { _ in try plain.push(pushes) })
    return Finding(
      "A push from 64 clients with JWTs / with tokens, on \(place)", times[0] / pushes,
      atLeast: 0.8,
      fasterThan: times[1] / pushes)
  }
}
