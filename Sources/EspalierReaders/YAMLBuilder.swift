#if Readers && !canImport(Darwin)
  import CEspalierReaders
  import Espalier
  import EspalierFormats

  /// Makes of YAML the document that its JSON would give. Tags are passed over, so nothing is run.
  struct YAMLBuilder {
    private enum Anchor {
      case value(Int)
      case scalar(String, isPlain: Bool)
    }

    /// The most brackets that may be open, since libyaml takes time for each at each token.
    private static let bracketLimit: Int32 = 1_000

    private let document: Document
    private var anchors: [String: Anchor] = [:]
    /// For each open container, the values whose members it takes, after its own.
    private var merges: [[Int]] = []
    /// How many containers are open around the value of a `<<` key, while that is read.
    private var mergeDepth: Int?
    /// The open maps that are written out as the value of a `<<` key, each with the anchors that are set in it.
    private var inlineMerges: [(index: Int, depth: Int, mergeDepth: Int, anchors: [String])] = []

    init(document: Document) {
      self.document = document
    }

    mutating func read(_ text: Bytes, yaml: espalier_yaml, step: (Double) throws -> Void) throws {
      guard let start = text.baseAddress else { return }
      // libyaml keeps its address.
      let parser = UnsafeMutablePointer<yaml_parser_t>.allocate(capacity: 1)
      defer { parser.deallocate() }
      guard yaml.yaml_parser_initialize(parser) == 1 else {
        throw EspalierError(.limitExceeded, "libyaml cannot start, for lack of memory")
      }
      defer { yaml.yaml_parser_delete(parser) }
      yaml.yaml_parser_set_input_string(parser, start, text.count)
      var event = yaml_event_t()
      while yaml.yaml_parser_parse(parser, &event) == 1 {
        defer { yaml.yaml_event_delete(&event) }
        guard event.type != YAML_STREAM_END_EVENT else { return }
        let line = event.start_mark.line + 1
        try EspalierError.locating("line \(line)") {
          guard parser.pointee.flow_level <= Self.bracketLimit else {
            throw EspalierError(
              .limitExceeded, "it nests over \(Self.bracketLimit) brackets, which is the limit")
          }
          try take(event, line: line)
        }
        try step(Double(event.start_mark.index) / Double(text.count) / 2)
      }
      let problem = [parser.pointee.context, parser.pointee.problem].compactMap {
        $0.map { String(cString: $0) }
      }
      throw EspalierError.malformed(
        line: parser.pointee.problem_mark.line + 1,
        "this is not valid YAML: \(problem.joined(separator: ", "))")
    }

    private var awaitsKey: Bool {
      document.openKind == .object && !document.awaitsValue && mergeDepth == nil
    }

    private mutating func take(_ event: yaml_event_t, line: Int) throws {
      switch event.type {
      case YAML_SCALAR_EVENT:
        let scalar = event.data.scalar
        let text = Bytes(start: scalar.value, count: scalar.length)
        let isPlain =
          scalar.style == YAML_PLAIN_SCALAR_STYLE
          && scalar.tag.map { String(cString: $0).hasSuffix("str") } != true
        if let name = scalar.anchor {
          anchors[String(cString: name)] = .scalar(text.text, isPlain: isPlain)
        }
        try add(text, isPlain: isPlain, line: line)
      case YAML_ALIAS_EVENT:
        try add(alias: String(cString: event.data.alias.anchor), line: line)
      case YAML_SEQUENCE_START_EVENT where mergeDepth == merges.count:
        merges.append([])
      case YAML_SEQUENCE_START_EVENT:
        try open(.array, anchor: event.data.sequence_start.anchor, line: line)
      case YAML_MAPPING_START_EVENT:
        if let depth = mergeDepth {
          inlineMerges.append((document.nextValue, merges.count, depth, []))
          mergeDepth = nil
          try "<<".withBytes(document.setKey)
        }
        try open(.object, anchor: event.data.mapping_start.anchor, line: line)
      case YAML_SEQUENCE_END_EVENT, YAML_MAPPING_END_EVENT:
        let merged = merges.popLast() ?? []
        guard mergeDepth == nil else {
          mergeDepth = nil
          return
        }
        for value in merged { try document.repeatValue(value, asMembers: true) }
        document.close()
        if inlineMerges.last?.depth == merges.count { endInlineMerge() }
      default: break
      }
    }

    /// Takes the map that has just ended out of the document, to be merged as an alias of it would be.
    private mutating func endInlineMerge() {
      let merge = inlineMerges.removeLast()
      let shift = document.setAside(merge.index)
      for name in Set(merge.anchors) {
        if case .value(let value) = anchors[name], value >= merge.index, value < merge.index + shift
        {
          anchors[name] = .value(value + shift)
        }
      }
      merges[merge.mergeDepth - 1].append(merge.index + shift)
      mergeDepth = merge.mergeDepth == merges.count ? nil : merge.mergeDepth
    }

    private mutating func open(
      _ kind: Document.Kind, anchor: UnsafeMutablePointer<UInt8>?, line: Int
    ) throws {
      guard !awaitsKey, mergeDepth == nil else { throw Self.oddKey }
      if let name = anchor.map({ String(cString: $0) }) {
        anchors[name] = .value(document.nextValue)
        if !inlineMerges.isEmpty { inlineMerges[inlineMerges.count - 1].anchors.append(name) }
      }
      merges.append([])
      try document.open(kind, line: line)
    }

    private mutating func add(alias name: String, line: Int) throws {
      switch anchors[name] {
      case nil:
        throw EspalierError(.invalidInput, "the alias \(quoted(name)) has no anchor before it")
      case .scalar(let text, let isPlain):
        try document.countRepeat(values: 0, bytes: text.utf8.count)
        try text.withBytes { try add($0, isPlain: isPlain, line: line) }
      case .value where awaitsKey: throw Self.oddKey
      case .value(let value):
        guard let depth = mergeDepth else { return try document.repeatValue(value) }
        merges[depth - 1].append(value)
        if depth == merges.count { mergeDepth = nil }
      }
    }

    private mutating func add(_ text: Bytes, isPlain: Bool, line: Int) throws {
      guard mergeDepth == nil else { throw Self.oddKey }
      if awaitsKey {
        if isPlain, text.elementsEqual("<<".utf8) {
          mergeDepth = merges.count
        } else {
          try document.setKey(text)
        }
        return
      }
      switch isPlain && text.count < 6 ? text.text : "text" {
      case "", "~", "null", "Null", "NULL":
        // A document may be empty, as after a last `---`.
        if !merges.isEmpty { try document.add(.null, text: .empty, line: line) }
      case "true", "True", "TRUE", "false", "False", "FALSE":
        try text.text.lowercased().withBytes { try document.add(.bool, text: $0, line: line) }
      case _ where isPlain && text.first.map({ $0 <= UInt8(ascii: "9") }) == true:
        try document.add(number: text.text, line: line)
      default:
        try document.add(.string, text: text, line: line)
      }
    }

    private static var oddKey: EspalierError {
      EspalierError(.invalidInput, "a key must be plain text, and << must be given maps")
    }
  }
#endif
