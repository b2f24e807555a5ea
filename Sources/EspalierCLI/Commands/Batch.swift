import Espalier
import EspalierCommandLine

/// Answers many inputs. A miss ends the command before it prints, or with `--keep-going` is named and skipped.
final class Batch {
  private let invocation: Invocation
  private var missCount: Int = 0

  init(_ invocation: Invocation) {
    self.invocation = invocation
  }

  var keepsGoing: Bool { invocation.arguments.has(.keepGoing) }

  func miss(_ error: any Error) throws {
    guard keepsGoing else { throw error }
    Terminal.note(Advice.message(for: error))
    missCount += 1
  }

  /// Gives each input a line, in order. `answer` is given those that were found. Before it prints each one's
  /// line it must call its second argument, which returns that one's input.
  ///
  /// - Parameters:
  ///   - allowsBlanks: Whether an empty input is no failure even without `--keep-going`.
  ///   - printMiss: Prints the line of an input that was not found.
  func forEachLine<Found>(
    of inputs: [String], results: [Result<Found, EspalierError>], allowsBlanks: Bool = false,
    miss printMiss: (String, EspalierError) throws -> Void,
    answer: ([Found], () throws -> String) throws -> Void
  ) throws {
    // An empty line keeps the later ones in step with their inputs, and is no failure.
    for case (let input, .failure(let error)) in zip(inputs, results)
    where !input.isEmpty || !keepsGoing && !allowsBlanks { try miss(error) }
    var next = 0
    try withoutActuallyEscaping(printMiss) { printMiss in
      func printMisses() throws {
        while next < inputs.count, case .failure(let error) = results[next] {
          try printMiss(inputs[next], error)
          next += 1
        }
      }
      try answer(results.compactMap { try? $0.get() }) {
        try printMisses()
        next += 1
        return inputs[next - 1]
      }
      try printMisses()
    }
  }

  /// Prints the empty cells that stand for a node which was not found, or in JSON the cause.
  func printBlankNode(for input: String, _ error: EspalierError) throws {
    let printer = invocation.printer
    try printer.usesJSON
      ? printer.record(["of": input, "error": Advice.message(for: error)])
      : printer.row(Array(repeating: Cell(""), count: invocation.columns()?.count ?? 2))
  }

  /// Ends the answer, and fails if it had misses.
  func finish() throws {
    guard missCount > 0 else { return }
    try invocation.output.finish()
    throw Failure("\(counted(missCount, "input")) could not be used; the rest were")
  }
}
