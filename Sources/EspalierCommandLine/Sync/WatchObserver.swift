import Espalier

/// Says during a watch what no sync's outcome tells: that the peer is silent, or that a file in a folder stays unusable.
final class WatchObserver: Sendable {
  /// How long a file may be on its way before it is named.
  private static let patience: Duration = .seconds(5)

  private let folder: SyncFolder?
  private let wasSilent: Locked<Bool> = Locked(false)
  /// When each file was first passed over, or nil once it has been named.
  private let files: Locked<[PassedOverFile: ContinuousClock.Instant?]> = Locked([:])

  init(of folder: SyncFolder?) {
    self.folder = folder
  }

  @Sendable func hear(_ report: SyncReport) {
    if wasSilent.withLock({ exchange(&$0, with: report.isSilent) }) != report.isSilent {
      if report.isSilent { Terminal.note("the peer does not answer; still watching") }
      if report.state != .offline { Terminal.note("the peer answers again") }
    }
    guard let current = folder?.passedOver else { return }
    let due = files.withLock { files in
      files = Dictionary(uniqueKeysWithValues: current.map { ($0, files[$0] ?? .now) })
      let due = current.filter { (files[$0] ?? nil).map { $0 + Self.patience < .now } == true }
      for file in due { files[file] = .some(nil) }
      return due
    }
    for note in due.notes { Terminal.note(note) }
  }
}

extension SyncFolder {
  /// Names the files that it could not use.
  package func notePassedOver() {
    for note in passedOver.notes { Terminal.note(note) }
  }
}

extension [PassedOverFile] {
  /// A note for each of the first, and one for the rest.
  var notes: [String] {
    prefix(5).map { "in the folder, \($0), so it was passed over" }
      + (count > 5 ? ["so were \(count - 5) more"] : [])
  }
}
