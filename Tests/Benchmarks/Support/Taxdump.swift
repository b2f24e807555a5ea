import Foundation

/// A tree as the NCBI publishes its taxonomy, with as many columns.
struct Taxdump {
  private var nodes: String = ""
  private var names: String = ""

  mutating func add(_ id: String, parent: String, name: String, rank: String) {
    nodes +=
      "\(id)\t|\t\(parent)\t|\t\(rank)\t|\t\t|\t0\t|\t1\t|\t11\t|\t1\t|\t0\t|\t1\t|\t0\t|\t0\t|\t\t|\n"
    names += "\(id)\t|\t\(name)\t|\t\t|\tscientific name\t|\n"
    // The real dump has about three names for every two nodes.
    if id.utf8.last?.isMultiple(of: 2) == true {
      names += "\(id)\t|\t\(name) L. 1758\t|\t\t|\tauthority\t|\n"
    }
  }

  func write(to folder: String) throws {
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: false)
    try nodes.write(toFile: folder + "/nodes.dmp", atomically: false, encoding: .utf8)
    try names.write(toFile: folder + "/names.dmp", atomically: false, encoding: .utf8)
  }
}
