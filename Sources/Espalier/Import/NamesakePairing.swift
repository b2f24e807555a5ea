/// Works out which of some stored namesakes is which of a source's.
///
/// A clue that only one stored node and only one of the source's have is a vote for that pair.
struct NamesakePairing {
  enum Clue: Hashable {
    /// A name under the node, or a member of its data.
    case holds(ExactText)
    /// All the names and members that it holds, which may be none.
    case holdsJust([ExactText])
    case follows(ExactText)
    case precedes(ExactText)

    /// The weight of its vote. What a node holds outweighs both of its neighbours.
    var weight: Int {
      switch self {
      case .holds, .holdsJust: 3
      case .follows, .precedes: 1
      }
    }
  }

  struct Member {
    let id: NodeID
    let clues: Set<Clue>

    init(id: NodeID, contents: [ExactText], neighbours: [Clue]) {
      self.id = id
      clues = Set(contents.map(Clue.holds) + [.holdsJust(contents)] + neighbours)
    }
  }

  /// For each stored node, the source's node that has its id.
  private let heirs: [Int?]
  /// The stored nodes that are evidently another of the source's nodes than their heirs, and which.
  private var moves: [Int: Int] = [:]
  private let claimed: Set<Int>
  /// The first stored node from which on nothing shows that they are their heirs, although some have gone.
  private let firstInDoubt: Int

  init(old: [Member], new: [Member]) {
    let places = Dictionary(zip(new.map(\.id), 0...)) { first, _ in first }
    heirs = old.map { places[$0.id] }
    var votes = [[Int: Int]](repeating: [:], count: old.count)
    let newOwners = Self.soleOwners(among: new)
    for (clue, owner) in Self.soleOwners(among: old) {
      if let match = newOwners[clue] { votes[owner][match, default: 0] += clue.weight }
    }
    var votesForSameID = [Int](repeating: 0, count: new.count)
    for case (let index, let heir?) in heirs.enumerated() {
      votesForSameID[heir] = votes[index][heir] ?? 0
    }
    var lastConfirmed = -1
    for index in old.indices {
      let own = heirs[index].map { votesForSameID[$0] } ?? 0
      let rivals = votes[index].filter { $0.value > own && $0.value > votesForSameID[$0.key] }
      moves[index] = rivals.max { ($0.value, $0.key) < ($1.value, $1.key) }?.key
      if own > 0, rivals.isEmpty { lastConfirmed = index }
    }
    claimed = Set(moves.values)
    firstInDoubt = new.count < old.count ? lastConfirmed + 1 : old.count
  }

  /// Which of the source's nodes this stored node is, if that has another id.
  func newPlace(_ index: Int) -> Int? { moves[index] }

  /// Whether this stored node's id goes to another node, or may.
  func mayPassID(_ index: Int) -> Bool {
    heirs[index].map { claimed.contains($0) || index >= firstInDoubt } ?? false
  }

  private static func soleOwners(among members: [Member]) -> [Clue: Int] {
    var owners: [Clue: [Int]] = [:]
    for (index, member) in members.enumerated() {
      for clue in member.clues { owners[clue, default: []].append(index) }
    }
    return owners.compactMapValues { $0.count == 1 ? $0[0] : nil }
  }
}
