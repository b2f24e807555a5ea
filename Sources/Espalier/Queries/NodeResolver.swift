import EspalierSQLite

/// Finds nodes by id, or else by name or by the end of a path of names, or else by an alias.
struct NodeResolver {
  /// The tree, or nil if it has never been written to.
  let queries: QueryRepository?
  let treeName: String
  /// The node under which names, paths and aliases are looked for, or nil for the whole tree.
  private let root: NodeID?
  var didUseAliases: ([(alias: String, id: NodeID)]) -> Void

  init(reading transaction: Transaction, treeName: String, root: NodeID? = nil) throws {
    queries = try QueryRepository(reading: transaction, treeName: treeName)
    self.treeName = treeName
    self.root = root
    didUseAliases = transaction.tuning.didUseAliases
  }

  func resolve(_ references: [String]) throws -> [Result<NodeID, EspalierError>] {
    let references = references.map { NodeID($0) }
    let others = try zip(references.indices, keys(ofIDs: references)).filter { $1 == nil }.map(\.0)
    var results: [Result<NodeID, EspalierError>] = references.map(Result.success)
    for (index, found) in zip(others, try keys(ofNames: others.map { references[$0].text })) {
      switch found {
      case .success(let key): results[index] = .success(try id(of: key))
      case .failure(let miss): results[index] = .failure(miss)
      }
    }
    return results
  }

  func keys(ofIDs ids: [NodeID]) throws -> [Int64?] {
    var keys = [Int64?](repeating: nil, count: ids.count)
    guard let queries else { return keys }
    for index in ids.indicesSorted(byID: \.self) {
      keys[index] = try queries.nodes.key(of: ids[index], tree: queries.tree.key)
    }
    return keys
  }

  /// Finds the key of the node that each reference means, for references that are no node's id.
  func keys(ofNames references: [String]) throws -> [Result<Int64, EspalierError>] {
    guard let queries, !references.isEmpty else { return references.map { .failure(missing($0)) } }
    let distinct = Set(references.map { ExactText($0) })
    let named = try candidates(for: distinct, in: queries)
    let owners = try owners(ofAliases: distinct.filter { named[$0] == nil }, in: queries)
    var used: [(alias: String, id: NodeID)] = []
    var noted: Set<String> = []
    let results = try references.map { reference -> Result<Int64, EspalierError> in
      let byName = named[ExactText(reference)]
      guard let found = byName ?? owners[reference] else {
        let deleted = DeletedIDs(connection: queries.connection, tree: queries.tree.key)
        return .failure(
          try deleted.contains(NodeID(reference)) ? gone(reference) : missing(reference))
      }
      guard let key = found.only else {
        return .failure(try ambiguity(of: reference, found, isAlias: byName == nil, in: queries))
      }
      if byName == nil, noted.insert(reference).inserted {
        used.append((reference, try id(of: key)))
      }
      return .success(key)
    }
    if !used.isEmpty { didUseAliases(used) }
    return results
  }

  private func id(of key: Int64) throws -> NodeID {
    try NodeRepository.existing(queries?.nodes.id(of: key))
  }

  /// The nodes that have each of some aliases, in any Unicode form.
  private func owners(ofAliases references: Set<ExactText>, in queries: QueryRepository) throws
    -> [String: Candidates]
  {
    guard !references.isEmpty else { return [:] }
    let wanted = Set(references.map(\.text))
    let top = try queries.key(of: root)
    var found: [String: Candidates] = [:]
    var isInside: [Int64: Bool] = [:]
    let isWanted: (Bytes) -> Bool = { wanted.contains($0.text) }
    try queries.forEachNode(withAlias: isWanted) { key, data in
      guard
        try root == nil
          || key != top
            && isNode(key, within: top, knowing: &isInside, reading: queries.nodes.record)
      else { return }
      for alias in wanted.intersection(Aliases.all(in: data)) {
        found[alias, default: Candidates()].add(namesake: key)
      }
    }
    return found
  }

  /// Looks for each by its bytes, and if that finds nothing, in any Unicode form, as `String` compares.
  private func candidates(for references: Set<ExactText>, in queries: QueryRepository) throws
    -> [ExactText: Candidates]
  {
    guard !references.isEmpty else { return [:] }
    let top = try queries.key(of: root)
    let byBytes = CandidateFinder<ExactText>(queries: queries, root: top) {
      ExactText($0)
    } forEachRow: {
      try queries.forEachRow(named: $0, $1)
    }
    let inAnyForm = CandidateFinder<String>(queries: queries, root: top) {
      $0
    } forEachRow: {
      try queries.forEachRow(namedInAnyForm: $0, $1)
    }
    var found = try byBytes.candidates(for: references.map(\.text))
    let missed = references.filter { found[$0] == nil && !$0.text.withBytes(\.isASCII) }
    let respelled = try inAnyForm.candidates(for: missed.map(\.text))
    for reference in missed { found[reference] = respelled[reference.text] }
    return found
  }

  private func missing(_ reference: String) -> EspalierError {
    let place = root.map { "under \(quoted($0))" } ?? "in the tree \(quoted(treeName))"
    let kinds =
      reference.utf8.contains(UInt8(ascii: "/"))
      ? "the id, the name or the path" : "the id or the name"
    return EspalierError(.nodeNotFound, "no node \(place) has \(kinds) \(quoted(reference))")
  }

  private func gone(_ id: String) -> EspalierError {
    EspalierError(
      .nodeNotFound,
      "the id \(quoted(id)) was deleted from the source of the tree \(quoted(treeName)), and no node has taken its place"
    )
  }

  private func ambiguity(
    of reference: String, _ found: Candidates, isAlias: Bool, in queries: QueryRepository
  ) throws -> EspalierError {
    var candidates = try (found.namesakes + found.pathEnds).map { key in
      let parent = try id(of: queries.nodes.record(key: key).parent)
      return
        "\(quoted(try id(of: key))) (\(parent == .anchor ? "at the top" : "under \(quoted(parent))"))"
    }
    let count = found.namesakeCount + found.pathCount
    if count > candidates.count { candidates.append("\(count - candidates.count) more") }
    let claim =
      found.pathCount == 0
      ? "are named" : found.namesakeCount == 0 ? "have the path" : "have the name or the path"
    let problem =
      isAlias
      ? "have the alias \(quoted(reference)); give"
      : "\(claim) \(quoted(reference)); give a path that ends in it, or"
    return EspalierError(
      .invalidInput,
      "\(count) nodes \(problem) one of their ids: " + candidates.joined(separator: ", "))
  }
}
