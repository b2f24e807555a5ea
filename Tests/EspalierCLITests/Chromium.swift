import Foundation
import TestSupport

/// One page in headless Chromium, driven over its debugging pipe. It can reach only loopback.
final class Chromium {
  struct Failed: Error { let message: String }

  private let sandbox: Sandbox
  private let process: ChildProcess
  private let commands = Pipe()
  private let replies = Pipe()
  private var unread = Data()
  private var lastID = 0
  private var session: String?

  init(opening url: String) throws {
    sandbox = try Sandbox()
    process = try ChildProcess(
      """
      HOME='\(sandbox.folder.path)' exec timeout 300 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --remote-debugging-pipe \
      --user-data-dir='\(sandbox.path("profile"))' --no-first-run --no-proxy-server --disable-background-networking \
      --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' 3<&0 4>&1 </dev/null &>/dev/null
      """,
      descriptors: [commands.fileHandleForReading, replies.fileHandleForWriting].map(
        \.fileDescriptor))
    try commands.fileHandleForReading.close()
    try replies.fileHandleForWriting.close()
    let target = try call("Target.createTarget", ["url": url])["targetId"] ?? ""
    session =
      try call("Target.attachToTarget", ["targetId": target, "flatten": true])["sessionId"]
      as? String
    try waitUntil { try page(is: "location.href == '\(url)' && document.readyState == 'complete'") }
  }

  deinit {
    session = nil
    _ = try? call("Browser.close", [:])
    process.end(with: SIGTERM)
  }

  /// The value of an expression, as text.
  @discardableResult
  func evaluate(_ expression: String) throws -> String {
    let reply = try call(
      "Runtime.evaluate",
      ["expression": "(async () => String(await (\(expression))))()", "awaitPromise": true])
    guard reply["exceptionDetails"] == nil,
      let text = (reply["result"] as? [String: Any])?["value"] as? String
    else { throw Failed(message: "\(reply)") }
    return text
  }

  /// Presses a key, as a person would, wherever the focus is.
  func press(_ key: String) throws {
    _ = try call("Input.dispatchKeyEvent", ["type": "keyDown", "key": key])
  }

  /// False also while the page is being replaced.
  func page(is condition: String) throws -> Bool {
    (try? evaluate(condition)) == "true"
  }

  private func call(_ method: String, _ parameters: [String: Any]) throws -> [String: Any] {
    lastID += 1
    var message: [String: Any] = ["id": lastID, "method": method, "params": parameters]
    message["sessionId"] = session
    try commands.fileHandleForWriting.write(
      contentsOf: JSONSerialization.data(withJSONObject: message) + [0])
    while true {
      guard let end = unread.firstIndex(of: 0) else {
        let more = replies.fileHandleForReading.availableData
        guard !more.isEmpty else { throw Failed(message: "Chromium has ended") }
        unread += more
        continue
      }
      let reply = try JSONSerialization.jsonObject(with: unread[..<end]) as? [String: Any]
      unread = unread[(end + 1)...]
      guard reply?["id"] as? Int == lastID else { continue }
      guard let result = reply?["result"] as? [String: Any] else {
        throw Failed(message: "\(reply ?? [:])")
      }
      return result
    }
  }
}
