import Espalier

extension Document {
  /// Reads JSON, or JSON Lines. The root is the list of the values in the text.
  convenience init(json text: Bytes, progress: ReadingProgress) throws {
    self.init()
    var scanner = JSONScanner(text, isLenient: true)
    try open(.array, line: 1)
    do {
      while let token = try scanner.next() {
        switch token {
        case .openObject: try open(.object, line: scanner.line)
        case .openArray: try open(.array, line: scanner.line)
        case .close: close()
        case .key: try setKey(scanner.text)
        case .string: try add(.string, text: scanner.text, line: scanner.line)
        case .number: try add(.number, text: scanner.text, line: scanner.line)
        case .bool: try add(.bool, text: scanner.text, line: scanner.line)
        case .null: try add(.null, text: .empty, line: scanner.line)
        }
        try progress.step(scanner.fractionDone / 2)
      }
    } catch let error as EspalierError {
      try EspalierError.locating("line \(scanner.line)") { throw error }
    }
    close()
  }
}

extension Document {
  /// Adds a number. One that JSON can't write, such as `nan` or `0x1F`, stays as text.
  package func add(number: String, line: Int) throws {
    try number.withBytes {
      try add($0.isJSONNumber ? .number : .string, text: $0, line: line)
    }
  }
}
