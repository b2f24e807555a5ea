import EspalierSQLite

/// Recognises a store, and brings its schema up to date. One that can't be written to is read in the
/// format that it has.
struct Migrator {
  /// "Espl" in ASCII.
  static let applicationID: Int64 = 0x4573_706C

  let connection: Connection
  let file: StoreFile

  private var scripts: [String] { file.options.tuning.migrations }

  func prepare() throws {
    let version = try formatVersion()
    guard version > 0 || (file.options.createsIfMissing && !file.options.isReadOnly) else {
      throw StoreFile.notFound(file.name)
    }
    if version == 0 { try file.requireWritable() }
    guard file.isWritable else { return }
    // Not only for a new store: a copy or an interrupted import can leave another journal mode.
    try connection.enableWriteAheadLog()
    guard version < scripts.count else { return }
    let earlier = try connection.writeDurably {
      // Another process may have done it while this one waited for the lock.
      let earlier = try formatVersion()
      for script in scripts.dropFirst(earlier) { try connection.execute(script: script) }
      try connection.execute(
        script: """
          PRAGMA application_id = \(Self.applicationID);
          PRAGMA user_version = \(scripts.count);
          """)
      return earlier
    }
    if earlier > 0, earlier < scripts.count { file.options.tuning.didUpgrade() }
  }

  /// The scripts that the store has had.
  func appliedScripts() throws -> [String] {
    Array(scripts.prefix(try formatVersion()))
  }

  /// The format version, with 0 for a database that holds nothing at all.
  func formatVersion() throws -> Int {
    let pin = try Pin(connection)
    defer { pin.release() }
    let owner = try connection.integer("PRAGMA application_id")
    let version = Int(try connection.integer("PRAGMA user_version"))
    if owner == 0, version == 0, try connection.integer("SELECT count(*) FROM sqlite_schema") == 0 {
      return 0
    }
    guard owner == Self.applicationID, version > 0 else { throw file.belongsToAnother }
    guard version <= scripts.count else {
      throw EspalierError(
        .newerFormat,
        "\(file.name) has format \(version), and this version of Espalier reads up to "
          + "\(scripts.count); upgrade Espalier to open it")
    }
    return version
  }
}

extension Connection {
  /// Whether the store lacks all that later migrations add, as one that can't be written to may.
  func hasFirstFormat() throws -> Bool {
    try integer("PRAGMA user_version") < 2
  }
}
