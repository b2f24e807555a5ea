import Espalier

extension SourceReader {
  /// Where a source comes from.
  package enum Origin {
    case path(String)
    case standardInput
  }

  /// Picks one of the ways to read a source, given what that leaves open, or throws.
  package typealias Chooser = (_ question: EspalierError, _ candidates: [Candidate]) throws ->
    Candidate

  /// Reads a file or a folder. Errors name it, and the line.
  ///
  /// - Parameters:
  ///   - path: Its path.
  ///   - tree: A tree of which it is a new edition. The way in which that tree's source was read is tried first. Failing
  ///     that, the likeliest reading is taken if it gives most of the tree's nodes.
  ///   - progress: Called now and then with the fraction done. It may throw to cancel.
  /// - Throws: An error with the remedy `chooseReading`, if the source can be read in several ways.
  /// - Complexity: O(size of the source), in time and in memory.
  public func read(
    path: String, replacing tree: Tree? = nil, progress: (Double) throws -> Void = { _ in }
  ) throws -> Reading {
    try read(
      .path(path), replacing: tree.map { EarlierEdition($0) }, progress: progress,
      choose: Self.refuse)
  }

  /// Reads a file's contents from memory.
  ///
  /// - Complexity: O(size of the contents), in time and in memory.
  public func read(bytes: some Sequence<UInt8>, replacing tree: Tree? = nil) throws -> Reading {
    let edition = tree.map { EarlierEdition($0) }
    let progress = ReadingProgress { _ in }
    let source = try open(
      InputFile(bytes: bytes, limit: .source), name: "", edition: edition, progress: progress)
    return try read(source, edition: edition, progress: progress, choose: Self.refuse)
  }

  /// The ways to read a file or a folder that this reader's properties leave open, best first.
  ///
  /// - Complexity: O(size of the source) for each, but for large text, of which only the first rows are tried.
  public func candidates(path: String, progress: (Double) throws -> Void = { _ in }) throws
    -> [Candidate]
  {
    try candidates(.path(path), progress: progress).all
  }

  /// The ways to read a file's contents, best first.
  public func candidates(bytes: some Sequence<UInt8>) throws -> [Candidate] {
    let progress = ReadingProgress { _ in }
    let source = try open(
      InputFile(bytes: bytes, limit: .source), name: "", edition: nil, progress: progress)
    return try ReadingSearch(source, options: self, listsAll: true, progress: progress).candidates
  }

  package func read(
    _ origin: Origin, replacing edition: EarlierEdition?, progress: (Double) throws -> Void,
    choose: Chooser
  ) throws -> Reading {
    try open(origin, edition: edition, progress: progress) {
      try read($0, edition: edition, progress: $1, choose: choose)
    }
  }

  /// The ways to read a source, and what is wrong with it as it states itself.
  package func candidates(_ origin: Origin, progress: (Double) throws -> Void) throws -> (
    all: [Candidate], fault: EspalierError?
  ) {
    try open(origin, edition: nil, progress: progress) {
      let search = try ReadingSearch($0, options: self, listsAll: true, progress: $1)
      return (search.candidates, search.fault)
    }
  }

  private static func refuse(_ question: EspalierError, _ candidates: [Candidate]) throws
    -> Candidate
  {
    throw EspalierError(
      .invalidInput, question.description, remedies: [.chooseReading] + question.remedies)
  }

  private func read(
    _ source: OpenSource, edition: EarlierEdition?, progress: ReadingProgress, choose: Chooser
  ) throws -> Reading {
    defer { withExtendedLifetime(source) {} }
    func search(_ options: SourceReader) throws -> ReadingSearch {
      try ReadingSearch(source, options: options, listsAll: false, progress: progress)
    }
    do {
      var found = try edition?.recall(with: self, search: search) ?? search(self)
      // The rest of a large source may raise a question that its start did not.
      while true {
        var choice = found.candidates[0]
        if let question = found.question {
          choice =
            try edition?.confirmed(among: found.candidates)
            ?? (guesses ? choice : choose(question, found.candidates))
        }
        guard choice.isPartial else { return choice.reading }
        found = try ReadingSearch(
          source, options: choice.reader, rule: choice.rule, progress: progress)
      }
    } catch let error as EspalierError where allowsEmpty && source.mayBeEmpty && error.isNoNodes {
      let nothing = try TreeSource(SourceRecords(), adoptingOrphans: false, allowingEmpty: true)
      return Reading(
        source: nothing, rule: "the syntax", summary: "an empty list", remedies: [], reader: self)
    }
  }

  private func open<Value>(
    _ origin: Origin, edition: EarlierEdition?, progress: (Double) throws -> Void,
    _ body: (OpenSource, ReadingProgress) throws -> Value
  ) throws -> Value {
    let path: String? = if case .path(let path) = origin { path } else { nil }
    return try EspalierError.locating(path ?? "standard input") {
      try withoutActuallyEscaping(progress) { report in
        let progress = ReadingProgress(report: report)
        defer { progress.finish() }
        if let path, [nil, .folder, .taxdump].contains(format), FolderReader.isFolder(path) {
          try checkOptions()
          return try body(OpenSource(folder: path), progress)
        }
        let name = path?.split(separator: "/").last.map(String.init) ?? ""
        return try body(
          open(
            InputFile(path: path, limit: .source), name: name, edition: edition, progress: progress),
          progress)
      }
    }
  }

  private func open(
    _ file: InputFile, name: String, edition: EarlierEdition?, progress: ReadingProgress
  ) throws -> OpenSource {
    try checkOptions()
    return try OpenSource(
      file, name: name, options: self, encoding: edition?.encoding(), progress: progress)
  }
}
