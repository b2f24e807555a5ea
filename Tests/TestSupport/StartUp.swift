import EspalierSQLite

#if compiler(>=6.3) && os(Linux)
  /// Runs before `main`, since it must precede the first connection. Tests run side by side, and would spend
  /// much of their time on the one lock of SQLite's memory statistics.
  @section(".init_array") @used
  let skipMemoryStatistics: @convention(c) () -> Void = { Connection.skipMemoryStatistics() }
#endif
