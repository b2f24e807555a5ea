import Foundation

/// Clients that each push one new mark as soon as the last is acknowledged.
final class PushLoad {
  private let clients: [RawClient]
  private var cursors: [String]
  private var sent: Int = 0

  init(clients: [RawClient]) {
    self.clients = clients
    cursors = clients.map { _ in "0-0" }
  }

  /// Pushes marks, and returns once the hub has stored `count` of them.
  func push(_ count: Int) throws {
    let goal = sent + count
    for index in clients.indices { try send(from: index) }
    var stored = 0
    while stored < count {
      let ready = RawClient.ready(among: clients, within: 10_000)
      guard !ready.isEmpty else { throw BenchmarkError("the hub stopped answering") }
      for index in ready {
        guard let response = try clients[index].receive() else { continue }
        cursors[index] = try Self.cursor(in: response)
        stored += 1
        if sent < goal { try send(from: index) }
      }
    }
  }

  /// Sends one new mark from the client at an index.
  private func send(from index: Int) throws {
    sent += 1
    let change =
      #"{"kind":"mark","tree":"main","node":"\#(scattered(sent, below: 2_000_000))","flag":"open","reach":"self","on":true,"stamp":"\#(sent)"}"#
    try clients[index].send(
      "POST /v1/sync",
      body:
        #"{"version":1,"id":"\#(sent)","user":"user\#(clients[index].user)","kinds":["mark"],"cursor":"\#(cursors[index])","limit":100,"changes":[\#(change)]}"#
    )
  }

  /// Returns a response's cursor, and throws if the hub did not take the push.
  private static func cursor(in response: String) throws -> String {
    try response.withCString { text in
      guard strstr(text, #""more":false,"restarted":false"#) != nil,
        let member = strstr(text, #""cursor":""#)
      else { throw BenchmarkError("the hub did not take a push: \(response)") }
      return String(
        decoding: UnsafeRawBufferPointer(
          start: member + 10, count: Int(strcspn(member + 10, "\""))), as: UTF8.self)
    }
  }
}
