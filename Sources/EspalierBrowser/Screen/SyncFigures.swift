import Espalier

/// What the status line says about syncing. It goes by what any program's syncs have noted in the store.
struct SyncFigures: Equatable {
  private(set) var parts: [String] = []

  init() {}

  /// Words the status of the store and of the tree. `now` is in milliseconds since 1970.
  init(sync: SyncStatus?, tree: TreeStatus, now: Int64) {
    guard sync != nil || tree.isSynced else { return }
    let state: SyncState? =
      sync?.state == .upToDate && tree.unsentSteps > 0 ? .syncing : sync?.state
    let lastSync = tree.isSynced ? tree.lastSync : sync?.lastSync
    let word: String? =
      switch state {
      case .upToDate: "up to date"
      case .syncing: "syncing"
      case .offline: "offline"
      case .refused: "refused"
      case nil: nil
      }
    let age =
      lastSync.map { "synced \(Self.age(milliseconds: now - $0.millisecondsSince1970))" }
      ?? "never synced"
    let toJoin = sync?.treesToJoin ?? 0
    parts = [
      word, tree.unsentSteps > 0 ? "\(tree.unsentSteps) unsent" : nil,
      state == .upToDate || state == .syncing ? nil : age, toJoin > 0 ? "\(toJoin) to join" : nil,
    ].compactMap { $0 }
  }

  private static func age(milliseconds: Int64) -> String {
    switch milliseconds / 60_000 {
    case ..<1: "just now"
    case let minutes where minutes < 120: "\(minutes) min ago"
    case let minutes where minutes < 2_880: "\(minutes / 60) h ago"
    case let minutes: "\(minutes / 1_440) days ago"
    }
  }
}
