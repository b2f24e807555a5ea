#if Hub
  import Espalier
  import EspalierCommandLine
  import EspalierHubCore
  import EspalierHubPostgres
  import EspalierHubSQLite
  import Foundation

  extension Option {
    static let notifyDB: Option = Option(
      name: "notify-db", value: "URL",
      help: "The PostgreSQL server itself, if --db names a transaction pooler")
  }

  /// The choice of a back end, by whether a hub's location is a URL or a path.
  extension Invocation {
    /// The hub's path or URL. It has no default, since the default store is a device's.
    func hubLocation() throws -> String {
      guard arguments.has(.db) || ThisProcess.environment("ESPALIER_DB") != nil else {
        throw arguments.misuse("name the hub's store with --db")
      }
      return storePath
    }

    func hubStorage(_ access: Access, at location: String? = nil) throws -> any HubStorage {
      let path = try location ?? hubLocation()
      guard !Secrets.isDatabaseURL(path) else {
        var options = PostgresHubStorage.Options()
        options.isServing = access == .serve
        options.isReadOnly = access == .read && location != nil
        options.createsIfMissing = access == .serve || access == .create
        options.notifications = try arguments.value(.notifyDB).map(PostgresURL.init)
        options.warn = { Terminal.note($0) }
        if access != .read { output.followsChange = true }
        return try PostgresHubStorage(url: PostgresURL(path), options: options)
      }
      guard !arguments.has(.notifyDB) else {
        throw arguments.misuse("--notify-db is for a hub on PostgreSQL")
      }
      // Only its owner may read a new one.
      umask(0o077)
      do {
        let storage = SQLiteHubStorage(store: try store(access, at: path))
        if access == .serve { try storage.restrictToOwner() }
        return storage
      } catch let error as EspalierError where error.code == .storeNotFound {
        throw Failure("\(error); `espalier-hub token create` makes one")
      }
    }

    /// Runs `fill` on a hub. A file that has to be created appears only if `fill` succeeds.
    func creatingHub<Value>(at location: String? = nil, _ fill: (any HubStorage) throws -> Value)
      throws -> Value
    {
      let path = try location ?? hubLocation()
      guard !Secrets.isDatabaseURL(path) else { return try fill(hubStorage(.create, at: path)) }
      umask(0o077)
      return try creatingStore(at: path) { try fill(SQLiteHubStorage(store: $0)) }
    }
  }
#endif
