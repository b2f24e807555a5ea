import Espalier

/// Tells a person at a terminal, once, why a command has gone quiet.
final class LockNotice: Sendable {
  static let shared: LockNotice = LockNotice()

  private static let delay: Duration = .milliseconds(500)

  private let hasTold: Locked<Bool> = Locked(false)

  func note(waited: Duration, for store: String) {
    guard waited > Self.delay else { return }
    hasTold.withLock { hasTold in
      defer { hasTold = true }
      guard !hasTold, Terminal.isWatched else { return }
      if Terminal.showsProgress { Terminal.status("") }
      Terminal.note("waiting for another program that is writing to \(store)")
    }
  }
}
