import Dispatch

/// Tells a person at a terminal, once, why a command has gone quiet. Its queue guards its state.
final class LockNotice: @unchecked Sendable {
  static let shared: LockNotice = LockNotice()

  private static let delay: Duration = .milliseconds(500)

  private let queue: DispatchQueue = DispatchQueue(label: "LockNotice")
  private var hasTold: Bool = false

  func note(waited: Duration, for store: String) {
    guard waited > Self.delay else { return }
    queue.sync {
      defer { hasTold = true }
      guard !hasTold, Terminal.isWatched else { return }
      if Terminal.showsProgress { Terminal.status("") }
      Terminal.note("waiting for another program that is writing to \(store)")
    }
  }
}
