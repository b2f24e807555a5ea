import Espalier
import EspalierCommandLine
import EspalierFormats

/// Has a person choose among the ways to read a source. In a script it refuses, with the options for each.
struct ReadingChooser {
  private static let listedCount: Int = 3
  private static let drawnRows: Int = 12

  /// The source's name in messages.
  let source: String

  func choose(_ question: EspalierError, among candidates: [SourceReader.Candidate]) throws
    -> SourceReader.Candidate
  {
    Terminal.clearStatus()
    Terminal.note("\(source): \(question)")
    guard let keyboard = Keyboard() else { throw refusal(question, listing: candidates) }
    var index = 0
    while true {
      draw(candidates[index], place: index, of: candidates.count)
      let offer = candidates.count > 1 ? ", n shows the next" : ""
      Terminal.show("Enter takes this one\(offer), and q gives up.")
      switch try keyboard.key(among: "\nyn q") {
      case "\n", "y":
        Terminal.note("to read it this way again: \(candidates[index].options)")
        return candidates[index]
      case "n", " ": index = (index + 1) % candidates.count
      default: throw Failure("\(source): no reading was taken")
      }
    }
  }

  private func refusal(_ question: EspalierError, listing candidates: [SourceReader.Candidate])
    -> Failure
  {
    for (place, candidate) in candidates.prefix(Self.listedCount).enumerated() {
      Terminal.show("\(place + 1). \(candidate.description)")
      Terminal.show("   \(candidate.options)")
    }
    let more =
      candidates.count > Self.listedCount ? "; --readings lists all \(candidates.count)" : ""
    return Failure(
      "nothing was stored; pass the options of the right reading, or take the first with --guess\(more)"
    )
  }

  private func draw(_ candidate: SourceReader.Candidate, place: Int, of count: Int) {
    Terminal.show("")
    Terminal.show("Reading \(place + 1) of \(count), by \(candidate.description)")
    let nodes = candidate.firstNodes.prefix(Self.drawnRows)
    for node in nodes {
      Terminal.show(
        String(repeating: "  ", count: node.level) + (node.childCount > 0 ? "▾ " : "  ")
          + node.name.prefix(100))
    }
    if candidate.statistics.nodeCount > nodes.count { Terminal.show("  …") }
  }
}

extension SourceReader.Candidate {
  var options: String { reader.arguments.map(shellWord).joined(separator: " ") }
  var description: String { "\(rule): \(isPartial ? "in its first rows, " : "")\(shape)" }
}
