import Espalier

/// Carries out what the rules propose for a source, and tells whether the source settles it.
///
/// A reading that is stated is taken at once. Any other is taken only if it is telling, gives a node for each row and
/// no more, and no other telling reading gives another tree.
struct ReadingSearch {
  /// A proposal that is still to be followed, with what it has from the steps before it.
  private struct Lead {
    var proposal: Proposal
    var notes: [String] = []
    /// How far it is from the first choice at each step. The least is followed first.
    var cost: Int = 0
    var mendsFault: Bool = false
  }

  /// The most readings that are carried out.
  private static let attemptLimit: Int = 16
  private static let stepLimit: Int = 100

  /// The readings that give different trees, best first.
  private(set) var trials: [Trial] = []
  /// What is wrong with the source as it states itself. Any readings then mend that, or pass over it.
  private(set) var fault: EspalierError?
  /// What the source leaves open, or nil if it settles the first reading.
  private(set) var question: EspalierError?

  private let source: OpenSource
  private let progress: ReadingProgress
  private var leads: [Lead]
  private var attempts: Int = 0
  private var firstError: (error: EspalierError, isStated: Bool)?
  private var isStatedRead: Bool = false

  /// Searches a source. Unless it `listsAll`, it stops at a stated reading, and throws its fault.
  init(_ source: OpenSource, options: SourceReader, listsAll: Bool, progress: ReadingProgress)
    throws
  {
    self.source = source
    self.progress = progress
    leads = [Lead(proposal: source.proposal(for: options))]
    var isSettled = false
    for _ in 0..<Self.stepLimit where attempts < Self.attemptLimit && (listsAll || !isSettled) {
      guard let next = leads.indices.min(by: { leads[$0].cost < leads[$1].cost }) else { break }
      let lead = leads.remove(at: next)
      let isFirst = attempts == 0 && lead.proposal.basis == .stated && !lead.proposal.isOpen
      do {
        try follow(lead, isFirst: isFirst)
        isSettled = isSettled || isFirst && attempts == 1
      } catch let error as EspalierError where !progress.isCancelled {
        if isFirst, !error.isQuestion, !listsAll { throw error }
        take(error, from: lead)
      }
    }
    if let (error, isStated) = firstError, trials.isEmpty || isStated && !isStatedRead {
      fault = error
    }
    guard !trials.isEmpty, listsAll || fault == nil else {
      throw fault ?? question ?? EspalierError.noNodes
    }
    trials.sort { $0.basis > $1.basis }
    let isProven = trials.count { $0.basis > .likely } == 1 && !trials[0].isOpen
    if fault == nil, isSettled || isProven { question = nil }
  }

  /// Reads all of a source in a way that has been tried on its start.
  init(_ source: OpenSource, options: SourceReader, rule: String, progress: ReadingProgress) throws
  {
    try self.init(source, options: options, listsAll: false, progress: progress)
    guard question != nil || !trials[0].isPartial else {
      throw EspalierError(
        .invalidInput, "cannot tell how to read the rest of it", remedies: [.chooseReading])
    }
    name(rule: rule)
  }

  var candidates: [SourceReader.Candidate] {
    trials.enumerated().map { place, trial in
      SourceReader.Candidate(
        isStated: place == 0 && question == nil, isPartial: trial.isPartial, reading: trial.reading)
    }
  }

  /// Ends the question with one of the readings.
  mutating func settle(on place: Int) {
    trials = [trials[place]]
    question = nil
  }

  mutating func name(rule: String) {
    for index in trials.indices { trials[index].reading.rule = rule }
  }

  private mutating func follow(_ lead: Lead, isFirst: Bool) throws {
    let proposal = lead.proposal
    let notes = lead.notes + [proposal.note].compactMap { $0 }
    switch proposal.step {
    case .branch(let find):
      for (place, var next) in try find().enumerated() {
        next.rule =
          next.rule.flatMap { $0 == "the options" ? nil : $0 } ?? proposal.rule ?? next.rule
        next.basis = min(next.basis, proposal.basis)
        next.isOpen = next.isOpen || proposal.isOpen
        next.doubt =
          proposal.basis == .likely ? proposal.doubt ?? next.doubt : next.doubt ?? proposal.doubt
        leads.append(
          Lead(
            proposal: next, notes: notes, cost: lead.cost + 2 * place, mendsFault: lead.mendsFault))
      }
    case .read(let read):
      attempts += 1
      let trial = try Trial(
        proposal, notes: notes, read: read, takesHead: !isFirst, progress: progress)
      if proposal.basis == .stated, !lead.mendsFault { isStatedRead = true }
      question =
        question ?? proposal.doubt ?? EspalierError(.invalidInput, "it can be read in several ways")
      add(trial)
    }
  }

  /// Adds a trial. One that gives the same tree as an earlier one only bears that out, since marks may hang on its ids.
  private mutating func add(_ trial: Trial) {
    // The answers to a question may differ only past the start of a large source.
    guard !trial.isPartial || !trial.isOpen,
      let twin = trials.firstIndex(where: {
        $0.reading.source.hasSameNames(as: trial.reading.source)
      })
    else { return trials.append(trial) }
    if trial.basis > .likely {
      trials[twin].isOpen = trial.isOpen && (trials[twin].isOpen || trials[twin].basis == .likely)
    }
    trials[twin].basis = max(trials[twin].basis, trial.basis)
  }

  /// Follows each way out of an error as a proposal of its own.
  private mutating func take(_ error: EspalierError, from lead: Lead) {
    let proposal = lead.proposal
    if error.isQuestion {
      question = question ?? (proposal.basis == .likely ? proposal.doubt : nil) ?? error
    } else if firstError == nil {
      firstError = (error, proposal.basis == .stated && trials.isEmpty)
    }
    for (place, options) in error.remedies.flatMap(proposal.options.applying).prefix(8).enumerated()
    {
      var next = source.proposal(for: options)
      next.rule = proposal.rule
      next.doubt = proposal.doubt
      next.basis = error.isQuestion || proposal.basis == .stated ? proposal.basis : .likely
      next.isOpen = true
      let cost =
        lead.cost + (proposal.basis == .likely ? 3 * place + (error.isQuestion ? 0 : 3) : 2 * place)
      leads.append(
        Lead(proposal: next, cost: cost, mendsFault: lead.mendsFault || !error.isQuestion))
    }
  }
}
