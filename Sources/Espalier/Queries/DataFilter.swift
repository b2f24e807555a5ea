/// Tests nodes' data against some conditions, and keeps what puts the answer in doubt.
final class DataFilter {
  /// By key, a text that was to be ordered against a number.
  private(set) var nonNumbers: [String: String] = [:]
  private let tests: [DataTest]
  private let queries: QueryRepository?
  private var refusal: EspalierError?
  /// By key, a number whose point could part thousands.
  private var doubts: [String: String] = [:]

  init(_ conditions: [DataCondition], queries: QueryRepository?) {
    tests = conditions.map(DataTest.init)
    self.queries = queries
  }

  var isEmpty: Bool { tests.isEmpty }

  /// Whether `refuseIfInDoubt` could throw, whatever the data.
  var mayRefuse: Bool { tests.contains { !$0.readings.isEmpty } }

  /// Tests a node that the query is about.
  func admits(_ data: Bytes) -> Bool {
    let verdict = verdict(on: data)
    if verdict.concern != nil {
      for test in tests { keepConcern(of: test, about: data) }
    }
    return verdict.passes
  }

  func admits(_ data: String?) -> Bool {
    isEmpty || data?.withBytes(admits) == true
  }

  /// Whether a node would be admitted or raise a concern, if it is among those asked about.
  func mayMatter(_ data: Bytes) -> Bool {
    let verdict = verdict(on: data)
    return verdict.passes || verdict.concern != nil
  }

  func hasConcern(_ data: Bytes) -> Bool { verdict(on: data).concern != nil }

  /// Throws if the answer so far depends on a decimal mark that was not given.
  func refuseIfInDoubt() throws {
    if let refusal { throw refusal }
    for (key, text) in doubts.sorted(by: <) {
      try queries?.requireDecimalPoints(inValuesOf: key, doubting: text)
    }
  }

  /// The verdict of all the tests. A node that plainly fails one raises no concern in another.
  private func verdict(on data: Bytes) -> DataTest.Verdict {
    var all = DataTest.Verdict(passes: true)
    for test in tests {
      let verdict = test.verdict(on: data)
      guard verdict.passes || verdict.concern != nil else { return verdict }
      all = DataTest.Verdict(
        passes: all.passes && verdict.passes, concern: all.concern ?? verdict.concern)
    }
    return all
  }

  private func keepConcern(of test: DataTest, about data: Bytes) {
    let key = test.condition.key
    let given = test.condition.value
    func own() -> String { test.withValue(in: data, \.text.text) ?? "" }
    switch test.verdict(on: data).concern {
    case .textAgainstNumber where nonNumbers[key] == nil:
      nonNumbers[key] = test.number == nil ? given : own()
    case .doubtfulPoint where doubts[key] == nil:
      doubts[key] = test.number?.point == .doubtful ? given : own()
    case .needsMark where refusal == nil:
      refusal = .needsDecimalMark(
        test.number == nil ? given : own(),
        place: "\(test.number == nil ? "the value to compare with" : "a node's") \(quoted(key))",
        given: test.condition.decimalMark)
    default: break
    }
  }
}
