/// Tells which of many paths end where a walk down the tree has come to.
///
/// It is Aho and Corasick's automaton, over the parts between slashes. So a step costs the same however long
/// the paths are, and however often their names repeat.
struct PathMatcher<Name: Hashable> {
  /// The longest start of any path that the walk ends in.
  typealias State = Int

  private struct Move: Hashable {
    let state: State
    let symbol: Int
  }

  private struct Prefix {
    let arrival: Move
    /// The number of its parts.
    let length: Int
    /// The longest shorter prefix that it ends in.
    var fallback: State = 0
    /// The longest such prefix that is a whole path, or the start.
    var shorterPath: State = 0
    /// The path that it spells, if it is a whole one.
    var path: Name?
  }

  static var start: State { 0 }

  private let name: (String) -> Name
  private var symbols: [Name: Int] = [:]
  private var moves: [Move: State] = [:]
  private var prefixes: [Prefix] = [Prefix(arrival: Move(state: 0, symbol: 0), length: 0)]

  /// Builds the automaton for some paths. `name` gives a text in the form in which it is to be compared.
  init(_ paths: [String], name: @escaping (String) -> Name) {
    self.name = name
    for path in paths { add(path) }
    for state in prefixes.indices.sorted(by: { prefixes[$0].length < prefixes[$1].length })
    where prefixes[state].length > 1 {
      let arrival = prefixes[state].arrival
      let fallback = follow(Move(state: prefixes[arrival.state].fallback, symbol: arrival.symbol))
      prefixes[state].fallback = fallback
      prefixes[state].shorterPath =
        prefixes[fallback].path == nil ? prefixes[fallback].shorterPath : fallback
    }
  }

  /// Cuts a path, or a name, at its slashes.
  static func parts(of text: String) -> [String] {
    text.utf8.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map {
      String(decoding: $0, as: UTF8.self)
    }
  }

  mutating func state(after state: State, part: String) -> State {
    guard let symbol = symbols[name(part)] else { return Self.start }
    return follow(Move(state: state, symbol: symbol))
  }

  /// Visits the paths that end in a state, each with the number of its parts.
  func forEachPath(endingIn state: State, _ body: (Name, _ length: Int) -> Void) {
    var next = state
    while next != Self.start {
      if let path = prefixes[next].path { body(path, prefixes[next].length) }
      next = prefixes[next].shorterPath
    }
  }

  private mutating func add(_ path: String) {
    var state = Self.start
    for part in Self.parts(of: path).map(name) {
      let move = Move(state: state, symbol: symbols[part] ?? symbols.count)
      symbols[part] = move.symbol
      state = moves[move] ?? prefixes.count
      guard state == prefixes.count else { continue }
      moves[move] = state
      prefixes.append(Prefix(arrival: move, length: prefixes[move.state].length + 1))
    }
    prefixes[state].path = name(path)
  }

  /// Falls back until a move is possible. It keeps the result, since other branches of the tree come that way too.
  private mutating func follow(_ first: Move) -> State {
    var failed: [Move] = []
    var move = first
    while move.state != Self.start, moves[move] == nil {
      failed.append(move)
      move = Move(state: prefixes[move.state].fallback, symbol: move.symbol)
    }
    let state = moves[move] ?? Self.start
    for move in failed { moves[move] = state }
    return state
  }
}
