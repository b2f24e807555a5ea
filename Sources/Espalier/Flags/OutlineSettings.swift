/// What opening and closing a branch does to the others. Later versions may add policies.
public struct ExpansionPolicy: Hashable, Sendable, CaseIterable, CustomStringConvertible {
  /// The policy's name.
  public let description: String

  /// Many branches may be open, and a closed one remembers what was open inside it.
  public static let remember: ExpansionPolicy = ExpansionPolicy(description: "remember")
  /// Many branches may be open, and a branch always opens with everything inside it closed.
  public static let forget: ExpansionPolicy = ExpansionPolicy(description: "forget")
  /// Opening a branch closes everything but it and its ancestors.
  public static let accordion: ExpansionPolicy = ExpansionPolicy(description: "accordion")

  /// Every policy.
  public static let allCases: [ExpansionPolicy] = [.remember, .forget, .accordion]
}

/// What selecting a node does to the others. Later versions may add modes.
public struct SelectionMode: Hashable, Sendable, CaseIterable, CustomStringConvertible {
  /// The mode's name.
  public let description: String

  /// A node is selected with all that is under it, and a branch's check sums up its leaves.
  public static let cascade: SelectionMode = SelectionMode(description: "cascade")
  /// Each node is selected by itself.
  public static let multiple: SelectionMode = SelectionMode(description: "multiple")
  /// Selecting a node deselects every other.
  public static let single: SelectionMode = SelectionMode(description: "single")

  /// Every mode.
  public static let allCases: [SelectionMode] = [.cascade, .multiple, .single]
}

/// How one user's outlines of one tree behave. Settings are stored, and write no marks.
public struct OutlineSettings: Hashable, Sendable {
  /// What opening and closing a branch does to the others. The default is ``ExpansionPolicy/remember``.
  public var expansion: ExpansionPolicy = .remember
  /// What selecting a node does to the others. The default is ``SelectionMode/cascade``.
  public var selection: SelectionMode = .cascade
  /// The deepest level that is shown, if there is a limit. Its nodes are shown as leaves. Opening such an
  /// outline, and each change of its rows, costs O(open branches that reach past this level).
  public var maxLevel: Int?

  /// Settings with these parts.
  public init(
    expansion: ExpansionPolicy = .remember, selection: SelectionMode = .cascade,
    maxLevel: Int? = nil
  ) {
    self.expansion = expansion
    self.selection = selection
    self.maxLevel = maxLevel
  }
}
