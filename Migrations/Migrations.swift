/// The schema's migrations. A store's format version is the number of them that it has had.
package enum Migrations {
  /// The SQL files of this folder, in order. Each is also listed in `Package.swift`.
  package static let scripts: [String] = [
    PackageResources._001_initial_sql, PackageResources._002_live_trees_sql,
  ].map {
    String(decoding: $0, as: UTF8.self)
  }
}
