import EspalierSQLite

/// Collects faults, and stops listing them once there are plenty of each sort.
final class FaultList {
  private static let limit: Int = 100

  private(set) var faults: [(description: String, isRepairable: Bool)] = []

  func add(_ description: @autoclosure () throws -> String, repairable: Bool = true) rethrows {
    guard faults.count(where: { $0.isRepairable == repairable }) < Self.limit else { return }
    faults.append((try description(), repairable))
  }

  static func place(_ key: Int64, tree: String, on connection: Connection) throws -> String {
    let id = try connection.nodes.id(of: key)
    return "\(id == .anchor ? "the top" : "node \(quoted(id))") of the tree \(quoted(tree))"
  }
}
