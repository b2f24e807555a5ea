import EspalierSQLite

/// Recognises a store, and brings its schema up to date with the first write that succeeds. Until then,
/// it is read in the format that it has.
struct Migrator {
  /// The number in a store's header that marks it as Espalier's: "Espl" in ASCII.
  static let applicationID: Int64 = 0x4573_706C

  let connection: Connection
  let file: StoreFile

  private var scripts: [String] { file.options.tuning.migrations }

  /// Checks the format and sets up a new store. Returns whether the store is writable and needs an upgrade.
  func prepare() throws -> Bool {
    let version = try formatVersion()
    guard version > 0 || (file.options.createsIfMissing && !file.options.isReadOnly) else {
      throw StoreFile.notFound(file.name)
    }
    if version == 0 { try file.requireWritable() }
    guard file.isWritable else { return false }
    // Not only for a new store: a copy or an interrupted import can leave another journal mode.
    try connection.enableWriteAheadLog()
    guard version == 0 else { return version < scripts.count }
    _ = try connection.writeDurably(upgrade)
    return false
  }

  /// Has each of the connection's writes start with the upgrade, until one has been committed.
  func upgradeWithWrites() {
    connection.prepareWrite = { [file] connection in
      guard try Migrator(connection: connection, file: file).upgrade() else { return nil }
      return file.options.tuning.didUpgrade
    }
  }

  /// Runs the scripts that the store lacks, inside a write, and returns whether there were any.
  private func upgrade() throws -> Bool {
    let earlier = try formatVersion()
    guard earlier < scripts.count else { return false }
    try connection.execute(
      script: """
        PRAGMA application_id = \(Self.applicationID);
        PRAGMA user_version = \(scripts.count);
        """)
    for script in scripts.dropFirst(earlier).map(MigrationScript.init) {
      try connection.execute(script: script.before)
      guard let rest = script.after else { continue }
      if earlier > 0, let database = file.owner.withLock({ $0.database }) {
        try file.options.convertTreeLogs(Transaction(on: connection, of: database))
      }
      try connection.execute(script: rest)
    }
    return true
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
    guard owner == Self.applicationID, version > 0 else {
      throw EspalierError.belongsToAnother(file.name)
    }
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
  /// Whether the store lacks all that later migrations add, as one may that has not been written to.
  func hasFirstFormat() throws -> Bool {
    try integer("PRAGMA user_version") < 2
  }

  /// Whether the store has a history, and its trees' logs in today's form.
  package func hasThirdFormat() throws -> Bool {
    try integer("PRAGMA user_version") >= 3
  }
}
