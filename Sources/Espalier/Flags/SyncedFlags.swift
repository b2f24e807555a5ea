/// Which of a user's two flags in a tree a store sends and takes in a sync.
public struct SyncedFlags: OptionSet, Hashable, Sendable {
  /// A bit for each flag.
  public let rawValue: Int

  /// What is open.
  public static let expanded: SyncedFlags = SyncedFlags(rawValue: 1)
  /// What is selected.
  public static let selected: SyncedFlags = SyncedFlags(rawValue: 2)
  /// Every flag, which is the default.
  public static let all: SyncedFlags = [.expanded, .selected]

  /// The flags with these bits.
  public init(rawValue: Int) {
    self.rawValue = rawValue & 3
  }

  func contains(flag: Flag) -> Bool {
    contains(flag == .open ? .expanded : .selected)
  }
}
