/// A log whose stamps may come from a clock that was so fast that no peer takes them.
protocol StampedLog {
  var needsRestamping: Bool { get }

  /// Gives such stamps fresh ones. The transaction must be a write.
  func restampIfNeeded() throws
}

extension Database {
  /// Lends a log that has no stamp which a peer would refuse. A read that finds one becomes a write.
  func withLog<Log: StampedLog, Value>(
    writing: Bool, open: (Transaction) throws -> Log, body: (Log) throws -> Value
  ) throws -> Value {
    if !writing {
      let value = try read { transaction -> Value? in
        let log = try open(transaction)
        return file.isWritable && log.needsRestamping ? .none : .some(try body(log))
      }
      if let value { return value }
    }
    return try write { transaction in
      let log = try open(transaction)
      try log.restampIfNeeded()
      return try body(log)
    }
  }
}
