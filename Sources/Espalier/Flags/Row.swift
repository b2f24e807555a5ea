/// One visible row of an ``Outline``.
public struct Row: Hashable, Sendable, Identifiable {
  /// What a row's checkbox shows.
  public enum Check: String, Hashable, Sendable {
    /// The node is not selected.
    case off
    /// The node is selected.
    case on
    /// Some of what is under the node is selected, and some is not.
    case mixed
  }

  /// How far a node's children are loaded.
  public enum LoadState: Hashable, Sendable {
    /// The store has all its children.
    case loaded
    /// It is lazy: some or all of its children are still to be loaded.
    case unloaded
    /// A page of its children is on its way, or they are being reloaded.
    case loading
    /// The last load failed or was cancelled. Expanding the node again retries it, and so does
    /// ``Tree/loadChildren(of:)``.
    case failed
  }

  /// Its place in the outline, from 0.
  public let index: Int
  /// The node's id.
  public let id: NodeID
  /// The node's name.
  public let name: String
  /// The node's parent in the tree, which for level 1 is the outline's root, if it has one.
  public let parent: NodeID?
  /// Its indentation, from 1.
  public let level: Int
  /// Whether it has nothing to open, or is at the max level.
  public let isLeaf: Bool
  /// Whether it is an open branch.
  public let isExpanded: Bool
  /// What its checkbox shows.
  public let check: Check
  /// The number of the node's children, visible or not, but for those that a view leaves out.
  public let childCount: Int
  /// The node's data, as the compact text of a JSON object.
  public let data: String?
  /// By key, the node's own number plus its children's sums, for each key that the outline's view sums.
  public let sums: [String: Amount]
  /// Whether its ``sums`` leave out nodes under it that are not loaded yet.
  public internal(set) var isPartial: Bool = false
  /// How far the node's children are loaded.
  public let loadState: LoadState

  /// A row that is in no outline, for a preview or a test.
  public init(
    index: Int = 0, id: NodeID, name: String, parent: NodeID? = nil, level: Int = 1,
    isLeaf: Bool = true, isExpanded: Bool = false,
    check: Check = .off, childCount: Int = 0, data: String? = nil, loadState: LoadState = .loaded,
    sums: [String: Amount] = [:]
  ) {
    self.index = index
    self.id = id
    self.name = name
    self.parent = parent
    self.level = level
    self.isLeaf = isLeaf
    self.isExpanded = isExpanded
    self.check = check
    self.childCount = childCount
    self.data = data
    self.loadState = loadState
    self.sums = sums
  }
}
