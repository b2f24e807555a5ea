import Espalier

/// The state of a search. The searching itself is done elsewhere, so that it holds up no key.
struct Search {
  enum Request: Equatable {
    case best(text: String)
    case match(text: String, from: NodeID?, isBackwards: Bool)
    case filter(text: String)
  }

  enum Result {
    case match(NodeID?)
    case filter(TreeFilter)
    case failure(String)
  }

  var field: TextField = TextField()
  var isTyping: Bool = false
  var wantsFilter: Bool = false
  /// Where the highlight was when typing began.
  var origin: NodeID?
  /// The last match and the row that stands for it, which differ if the max level hides the match.
  var last: (match: NodeID, shownAs: NodeID?)?
  /// What is being looked for. The result of any other request is stale.
  private(set) var request: Request?
  /// A number that rises with each change of request.
  private(set) var ticket: Int = 0

  /// The keys that act on the highlighted row, which wait while a result may still move the highlight.
  var heldKeys: [Key] = []
  /// Whether the request only brings the filter up to date, and whether it must do so once more.
  var renewal: (isRunning: Bool, isDue: Bool) = (false, false)

  mutating func ask(_ request: Request?) {
    renewal = (false, false)
    self.request = request
    ticket += 1
  }

  var text: String { field.text }

  /// Applies a key to the field, and returns whether it changed the text.
  mutating func edit(with key: Key) -> Bool {
    let before = text
    if !key.isCharacter || before.utf8.count < 1_000 { field.edit(with: key) }
    return text != before
  }
}

extension Search.Request {
  func run(in tree: UserTree, root: NodeID?, view: String?) throws -> Search.Result {
    switch self {
    case .filter(let text):
      return .filter(try tree.makeFilter(matching: text, under: root, view: view))
    case .best(let text) where view != nil:
      return .match(try tree.nextNode(matching: text, from: nil, under: root, view: view)?.id)
    case .best(let text):
      var query: NodeQuery = NodeQuery(matching: text, under: root)
      var best: NodeID? = nil
      query.putsBestFirst = true
      query.limit = 1
      try tree.nodes.forEachNode(query) { best = $0.id }
      return .match(best)
    case .match(let text, let start, let isBackwards):
      return .match(
        try tree.nextNode(
          matching: text, from: start, backwards: isBackwards,
          under: root, view: view)?.id)
    }
  }
}
