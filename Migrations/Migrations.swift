/// The schema's migrations. A store's format version is the number of them that it has had.
package enum Migrations {
  /// The SQL files of this folder, in order. Each is also listed in `Package.swift`.
  package static var scripts: [String] {
    files.map { String(decoding: $0, as: UTF8.self) }
  }

  package static var formatVersion: Int { files.count }

  private static let files: [[UInt8]] = [
    PackageResources._001_nodes_sql,
    PackageResources._002_marks_sql,
    PackageResources._003_counts_sql,
    PackageResources._004_sync_sql,
    PackageResources._005_hub_sql,
  ]
}
