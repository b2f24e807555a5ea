/// Takes numbers for nodes that people have referred to, for
/// ``Tree/forEachSum(under:maxDepth:adding:missing:_:)`` to add up.
public struct AmountCollector: ~Copyable {
  /// Names cost a scan for each batch.
  private static let batchSize: Int = 150_000

  private var summation: Summation
  private let resolver: NodeResolver
  private let missing: (EspalierError) throws -> Void
  private var references: [NodeID] = []
  private var amounts: [Amount] = []

  init(
    _ summation: Summation, resolver: NodeResolver,
    missing: @escaping (EspalierError) throws -> Void
  ) {
    (self.summation, self.resolver, self.missing) = (summation, resolver, missing)
  }

  /// Adds to a node's own number.
  ///
  /// - Parameters:
  ///   - amount: The number.
  ///   - reference: An id, a name or a path, as for ``Tree/resolve(_:)``.
  /// - Complexity: A read, which may be put off.
  public mutating func add(_ amount: Amount, to reference: String) throws {
    references.append(NodeID(reference))
    amounts.append(amount)
    if references.count >= Self.batchSize { try flush() }
  }

  consuming func finish() throws -> Summation {
    try flush()
    return summation
  }

  private mutating func flush() throws {
    for (result, amount) in zip(try resolver.keys(of: references), amounts) {
      switch result {
      case .success(let node): try summation.add(amount, key: node.key)
      case .failure(let error): try missing(error)
      }
    }
    (references, amounts) = ([], [])
  }
}
