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
  /// - Parameter blank: The cells of a miss's line, after its input if the line starts with that.
  func forEachLine<Found>(
    of inputs: [String], results: [Result<Found, EspalierError>],
    blank: [String], startsWithInput: Bool = false,
    answer: ([Found], () throws -> String) throws -> Void
  ) throws {
    // An empty line keeps the later ones in step with their inputs, and is no failure.
    for case (let input, .failure(let error)) in zip(inputs, results)
    where !input.isEmpty || !keepsGoing { try miss(error) }
    var next = 0
    func printMisses() throws {
      while next < inputs.count, case .failure(let error) = results[next] {
        let printer = invocation.printer
        let input = inputs[next]
        try printer.usesJSON
          ? printer.record(["of": input, "error": Advice.message(for: error)])
          : printer.cells((startsWithInput ? [input] : []) + blank)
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

  /// The empty cells that stand for a node which was not found.
  func blankNode() throws -> [String] {
    [String](repeating: "", count: try invocation.columns()?.count ?? 2)
  }

  func finish() throws {
    guard missCount == 0 else {
      throw Failure("\(counted(missCount, "input")) could not be used; the rest were")
    }
  }
}
