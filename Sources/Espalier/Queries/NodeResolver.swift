import EspalierSQLite

/// Finds nodes by id, or else by name or by the end of a path of names.
struct NodeResolver {
  private struct Candidates {
    var count: Int = 0
    /// The first few, as they are stored.
    var keys: [Int64] = []
  }

  private static let candidatesShown: Int = 10
  /// A name that ends a path may itself have so many slashes.
  private static let slashesInName: Int = 8
  private static let slash: UInt8 = UInt8(ascii: "/")

  let connection: Connection
  let treeName: String

  /// The key of each one's node. Names are held as ids, to be compared by their bytes.
  func keys(of references: [NodeID]) throws -> [Result<(key: Int64, isID: Bool), EspalierError>] {
    let queries = try QueryRepository(connection: connection, treeName: treeName)
    var keys = [Int64?](repeating: nil, count: references.count)
    for index in references.indicesSorted(byID: \.self) {
      keys[index] = try connection.nodes.key(of: references[index], tree: queries?.tree.key ?? 0)
    }
    let names = Set(references.indices.lazy.filter { keys[$0] == nil }.map { references[$0] })
    let candidates = try queries.map { try self.candidates(for: names, in: $0) } ?? [:]
    return try zip(references, keys).map { reference, key in
      if let key { return .success((key, true)) }
      guard let found = candidates[reference] else { return .failure(missing(reference)) }
      return found.count == 1
        ? .success((found.keys[0], false)) : .failure(try ambiguity(of: reference, found))
    }
  }

  func resolve(_ references: [String]) throws -> [Result<NodeID, EspalierError>] {
    let references = references.map { NodeID($0) }
    return try zip(references, keys(of: references)).map { reference, result in
      guard case .success((let key, false)) = result else { return result.map { _ in reference } }
      return .success(try connection.nodes.id(of: key))
    }
  }

  private func candidates(for references: Set<NodeID>, in queries: QueryRepository) throws
    -> [NodeID: Candidates]
  {
    guard !references.isEmpty else { return [:] }
    // For each name that could end a reference, the size of the longest that it could end.
    var longest: [NodeID: Int] = [:]
    for reference in references {
      let bytes = reference.text.utf8
      let starts = bytes.indices.reversed().lazy.filter { bytes[$0] == Self.slash }.prefix(
        Self.slashesInName + 1)
      for name in [reference]
        + starts.map({ NodeID(String(decoding: bytes[$0...].dropFirst(), as: UTF8.self)) })
      {
        longest[name] = max(longest[name] ?? 0, bytes.count)
      }
    }
    var (named, reached): ([NodeID: Candidates], [NodeID: Candidates]) = ([:], [:])
    try queries.forEachRow(named: Set(longest.keys)) { row in
      func add(to candidates: inout Candidates) {
        let keys = (candidates.keys + [row.key]).sorted().prefix(Self.candidatesShown)
        candidates = Candidates(count: candidates.count + 1, keys: Array(keys))
      }
      var (path, parent) = (NodeID(row.name), row.parent)
      if references.contains(path) { add(to: &named[path, default: Candidates()]) }
      // The anchor's name is empty, so a path that starts with a slash starts at the top.
      while parent != 0, path.text.utf8.count < longest[NodeID(row.name)] ?? 0 {
        let above = try queries.row(key: parent)
        (path, parent) = ("\(above.name)/\(path)", above.parent)
        if references.contains(path) { add(to: &reached[path, default: Candidates()]) }
      }
    }
    return named.merging(reached) { byName, byPath in
      byName.count == 1 || byPath.count > 1 ? byName : byPath
    }
  }

  private func missing(_ reference: NodeID) -> EspalierError {
    let kinds =
      reference.text.utf8.contains(Self.slash)
      ? "the id, the name or the path" : "the id or the name"
    return EspalierError(
      .nodeNotFound, "no node in the tree \(quoted(treeName)) has \(kinds) \(quoted(reference))")
  }

  private func ambiguity(of reference: NodeID, _ found: Candidates) throws -> EspalierError {
    var candidates = try found.keys.map { key in
      let node = try connection.nodes.node(key: key)
      return "\(quoted(node.id)) (\(node.parent.map { "under \(quoted($0))" } ?? "at the top"))"
    }
    if found.count > candidates.count {
      candidates.append("\(found.count - candidates.count) more")
    }
    return EspalierError(
      .invalidInput,
      "\(found.count) nodes are named \(quoted(reference)); give a path that ends in it, or one of their ids: "
        + candidates.joined(separator: ", "))
  }
}
