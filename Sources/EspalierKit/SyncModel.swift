import Espalier
import Observation

/// Keeps a user's store in sync with a hub, for a view to observe: the state, the documents, and those on offer.
///
/// ```swift
/// let model = SyncModel(ana, with: hub)
/// ```
///
/// It starts at once, and runs until it is stopped or released. It waits out a hub that is out of reach, and
/// notices one that has gone silent within ten seconds. Nothing throws: a failure becomes ``problem``.
@available(iOS 17, macOS 14, tvOS 17, watchOS 10, *)
@MainActor @Observable
public final class SyncModel {
  /// The least time between two readings of the lists, so that a burst of commits costs few.
  private static let pace: Duration = .milliseconds(100)

  /// The user whose store it syncs.
  public let user: UserStore

  /// How the store stands with the hub.
  public private(set) var state: SyncState = .syncing

  /// Why it is offline or refused, or can't read the lists.
  public var problem: (any Error)? { linkProblem ?? listProblem }

  /// The user's trees in this store, by name.
  public private(set) var trees: [TreeStatus] = []

  /// The trees that the user can join and has not, by name. Offline, they are those that the hub last listed.
  public private(set) var offeredTrees: [OfferedTree] = []

  /// The names of the trees that it passes over, since they are on another hub. One goes to this hub once it is
  /// named, in the user's `sync(only:with:)`.
  public private(set) var treesOnOtherHubs: [String] = []

  /// When the store was last known to be in step with the hub, in this run of the app or an earlier one.
  public private(set) var lastSync: Timestamp?

  private var linkProblem: (any Error)?
  private var listProblem: (any Error)?
  private let peer: any SyncPeer

  private let tasks: Tasks = Tasks()
  /// The calls of ``syncNow()`` that wait for a try to end.
  @ObservationIgnored private var callers: [CheckedContinuation<Void, Never>] = []
  /// Counts the readings of the lists, so that none overtakes a later one.
  @ObservationIgnored private var readings: (begun: Int, shown: Int) = (0, 0)

  /// Makes a model, and starts to sync.
  public init(_ user: UserStore, with peer: some SyncPeer) {
    self.user = user
    self.peer = peer
    tasks.reading = Task { [weak self, commits = user.commitSignals()] in
      await self?.readLists()
      for await _ in commits {
        await self?.readLists()
        try await Task.sleep(for: Self.pace)
      }
    }
    connect()
  }

  /// How many steps of all the trees have yet to be sent. A step is one transaction of edits.
  public var unsentSteps: Int { trees.reduce(0) { $0 + $1.unsentSteps } }

  /// Tries now, whatever pause or refusal came before, and returns once that try has ended and the lists show it.
  public func syncNow() async {
    connect()
    await withCheckedContinuation { callers.append($0) }
    await readLists()
  }

  /// Stops syncing, and returns once it has. ``syncNow()`` starts it again.
  public func stop() async {
    let link = tasks.link
    link?.cancel()
    show(SyncReport(state: .offline))
    await link?.value
  }

  /// Starts a link, once the one before it has ended.
  private func connect() {
    let former = tasks.link
    former?.cancel()
    state = .syncing
    linkProblem = nil

    tasks.link = Task { [weak self, user, peer] in
      await former?.value
      let (reports, sink) = AsyncStream<SyncReport>.makeStream(bufferingPolicy: .bufferingNewest(1))
      async let failure = Self.run(user, with: peer, reportingTo: sink)
      for await report in reports where !Task.isCancelled { self?.show(report) }
      guard let failure = await failure, !Task.isCancelled else { return }
      self?.show(SyncReport(state: .refused))
      self?.linkProblem = failure
    }
  }

  /// Runs a link off the main actor, and returns what has ended it.
  private nonisolated static func run(
    _ user: UserStore, with peer: any SyncPeer,
    reportingTo sink: AsyncStream<SyncReport>.Continuation
  ) async -> (any Error)? {
    defer { sink.finish() }
    do {
      try await user.keepInSync(only: nil, with: peer, wantsOffers: true) {
        sink.yield($0)
      } onEvent: { _ in
      }
    } catch { return error }
  }

  private func show(_ report: SyncReport) {
    if state != report.state { state = report.state }
    if linkProblem.map({ "\($0)" }) != report.problem?.description { linkProblem = report.problem }
    if report.lastSync != nil, treesOnOtherHubs != report.treesOnOtherHubs {
      treesOnOtherHubs = report.treesOnOtherHubs
    }

    advanceLastSync(to: report.lastSync)
    guard state != .syncing else { return }
    for caller in callers { caller.resume() }
    callers = []
  }

  private func readLists() async {
    readings.begun += 1
    let number = readings.begun
    do {
      let found = try await user.documents(offeredBy: peer.name)
      guard number > readings.shown else { return }
      readings.shown = number
      let offered = found.offered.filter { !$0.isJoined }
      if trees != found.own { trees = found.own }
      if offeredTrees != offered { offeredTrees = offered }
      if listProblem != nil { listProblem = nil }
      advanceLastSync(to: found.lastSync)

    } catch is CancellationError {
      // The model has gone.
    } catch { listProblem = error }
  }

  private func advanceLastSync(to time: Timestamp?) {
    if let time, lastSync.map({ $0 < time }) ?? true { lastSync = time }
  }
}

/// A model's tasks, which end with it.
private final class Tasks {
  var link: Task<Void, Never>?
  var reading: Task<Void, any Error>?

  deinit {
    link?.cancel()
    reading?.cancel()
  }
}
