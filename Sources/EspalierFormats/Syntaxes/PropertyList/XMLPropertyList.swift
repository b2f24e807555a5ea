import Espalier

extension Document {
  /// Reads an XML property list. Dates and data become their text.
  convenience init(xmlPropertyList input: Bytes, progress: ReadingProgress) throws {
    self.init()
    var scanner = XMLScanner(input)
    var content = ByteBuffer()
    var isInScalar = false
    try open(.array, line: 1)
    while let token = try scanner.next() {
      let name = scanner.name
      let isContainer = name.equals("dict") || name.equals("array")

      switch token {
      case .text:
        guard isInScalar || scanner.text.trimmed.isEmpty else {
          throw scanner.malformed("there is text outside any value")
        }
        content.append(scanner.text)
      case .start where name.equals("plist") && scanner.depth == 1,
        .end where scanner.depth == 0 && name.equals("plist"):
        break
      case .start:
        try checkPlace(of: name, isInScalar: isInScalar, line: scanner.line)
        if isContainer { try open(name.equals("dict") ? .object : .array, line: scanner.line) }
        isInScalar = !isContainer
        content.removeAll()
      case .end where isContainer:
        guard !awaitsValue else { throw scanner.malformed("a key has no value") }
        close()
      case .end:
        isInScalar = false
        try add(element: name, content: content.bytes, line: scanner.line)
      }
      while !isInScalar, let (name, text) = scanner.takePlainElement() {
        try checkPlace(of: name, isInScalar: false, line: scanner.line)
        try add(element: name, content: text, line: scanner.line)
        try progress.step(scanner.fractionDone / 2)
      }
      try progress.step(scanner.fractionDone / 2)
    }
    close()
  }

  private func checkPlace(of element: Bytes, isInScalar: Bool, line: Int) throws {
    guard isInScalar || element.equals("key") != (openKind == .object && !awaitsValue) else {
      return
    }
    throw EspalierError.malformed(
      line: line,
      "\(quoted("<\(element.text)>")) cannot stand here; a dict has a key before each value")
  }

  private func add(element: Bytes, content: Bytes, line: Int) throws {
    if element.equals("key") {
      try setKey(content)
    } else if element.equals("string") {
      try add(.string, text: content, line: line)
    } else if element.equals("true") || element.equals("false") {
      try add(.bool, text: element, line: line)
    } else if element.equals("integer") || element.equals("real") {
      try add(number: content.trimmed.text, line: line)
    } else if element.equals("date") || element.equals("data") {
      try content.filter { !$0.isSpace }.withUnsafeBufferPointer {
        try add(.string, text: $0, line: line)
      }
    } else if element.equals("dict") || element.equals("array") {
      guard content.trimmed.isEmpty else {
        throw EspalierError.malformed(line: line, "there is text outside any value")
      }
      try open(element.equals("dict") ? .object : .array, line: line)
      close()
    } else {
      throw EspalierError.malformed(
        line: line, "a property list has no \(quoted("<\(element.text)>"))")
    }
  }
}
