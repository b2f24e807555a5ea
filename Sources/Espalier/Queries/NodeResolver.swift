import EspalierSQLite

/// Finds nodes by id, or else by name or by the end of a path of names.
struct NodeResolver {
  let connection: Connection
  let treeName: String
  /// The node under which names and paths are looked for, or nil for the whole tree.
  var root: NodeID?

  /// Finds the key of the node that each reference means.
  ///
  /// - Parameter mayBeName: Whether the reference at an index may be a name or a path too.
  func keys(of references: [NodeID], mayBeName: (Int) -> Bool = { _ in true }) throws
    -> [Result<(key: Int64, isID: Bool), EspalierError>]
  {
    let queries = try QueryRepository(connection: connection, treeName: treeName)
    var keys = [Int64?](repeating: nil, count: references.count)
    for index in references.indicesSorted(byID: \.self) {
      keys[index] = try connection.nodes.key(of: references[index], tree: queries?.tree.key ?? 0)
    }
    var names: Set<ExactText> = []
    for index in references.indices where keys[index] == nil && mayBeName(index) {
      names.insert(ExactText(references[index].text))
    }
    let candidates = try queries.map { try self.candidates(for: names, in: $0) } ?? [:]
    return try references.indices.map { index in
      if let key = keys[index] { return .success((key, true)) }
      let reference = references[index]
      guard mayBeName(index) else { return .failure(.noNode(reference, tree: treeName)) }
      guard let found = candidates[ExactText(reference.text)] else {
        return .failure(missing(reference))
      }
      guard let key = found.only else { return .failure(try ambiguity(of: reference, found)) }
      return .success((key, false))
    }
  }

  func resolve(_ references: [String]) throws -> [Result<NodeID, EspalierError>] {
    let references = references.map { NodeID($0) }
    return try zip(references, keys(of: references)).map { reference, result in
      guard case .success((let key, false)) = result else { return result.map { _ in reference } }
      return .success(try connection.nodes.id(of: key))
    }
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

  private func missing(_ reference: NodeID) -> EspalierError {
    let place = root.map { "under \(quoted($0))" } ?? "in the tree \(quoted(treeName))"
    let kinds =
      reference.text.utf8.contains(UInt8(ascii: "/"))
      ? "the id, the name or the path" : "the id or the name"
    return EspalierError(.nodeNotFound, "no node \(place) has \(kinds) \(quoted(reference))")
  }

  private func ambiguity(of reference: NodeID, _ found: Candidates) throws -> EspalierError {
    var candidates = try (found.namesakes + found.pathEnds).map { key in
      let id = try connection.nodes.id(of: key)
      let parent = try connection.nodes.id(of: connection.nodes.record(key: key).parent)
      return "\(quoted(id)) (\(parent == .anchor ? "at the top" : "under \(quoted(parent))"))"
    }
    let count = found.namesakeCount + found.pathCount
    if count > candidates.count { candidates.append("\(count - candidates.count) more") }
    let claim =
      found.pathCount == 0
      ? "are named" : found.namesakeCount == 0 ? "have the path" : "have the name or the path"
    return EspalierError(
      .invalidInput,
      "\(count) nodes \(claim) \(quoted(reference)); give a path that ends in it, or one of their ids: "
        + candidates.joined(separator: ", "))
  }
}
