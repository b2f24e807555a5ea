/// The migrations of a hub on PostgreSQL. Its format version is the number of them that it has had.
package enum PostgresMigrations {
  /// The SQL files of this folder, in order. Each is also listed in `Package.swift`.
  package static let scripts: [String] = [PackageResources._001_hub_sql].map {
    String(decoding: $0, as: UTF8.self)
  }
}
