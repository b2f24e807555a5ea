/// What is read of a node on the way up.
protocol Climbable {
  /// The parent's key, or 0 for an anchor.
  var parent: Int64 { get }
}

/// Reads a node and then its ancestors, up to the anchor, and stops short of the first that is known.
func climb<Step: Climbable>(
  from key: Int64, until isKnown: (Int64) -> Bool, reading read: (Int64) throws -> Step
) throws -> [Step] {
  var steps: [Step] = []
  var next = key
  while next != 0, !isKnown(next) {
    guard steps.count <= Limits.depth else { throw EspalierError.cyclicStore }
    let step = try read(next)
    steps.append(step)
    next = step.parent
  }
  return steps
}

/// Whether a node is `top` or lies under it. `known` keeps the answers for all that it climbs through.
func isNode(
  _ key: Int64, within top: Int64, knowing known: inout [Int64: Bool],
  reading read: (Int64) throws -> NodeRecord
) throws -> Bool {
  let steps = try climb(from: key, until: { $0 == top || known[$0] != nil }, reading: read)
  let reached = steps.last?.parent ?? key
  let answer = reached == top || known[reached] == true
  for step in steps { known[step.key] = answer }
  return answer
}

extension NodeRecord: Climbable {}
