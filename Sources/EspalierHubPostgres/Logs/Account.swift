#if Hub
  import EspalierBase
  import EspalierReplication

  /// What a transaction knows of one user's marks, with what it has yet to write. Merging needs no
  /// round trip, so that a group of pushes costs the database about as many statements as one.
  struct Account {
    struct Profile {
      let key: Key
      let number: Int64
      let tree: String
      /// By flag, the value of the mark on the whole tree.
      var wholes: [MarkValue] = [.absent, .absent]
      var isSaved: Bool = false
      /// The flags whose mark on the whole tree has replaced others that are still stored.
      var flagsToCollect: Set<Flag> = []
    }

    /// Which of the user's marks a change is for.
    struct Place: Hashable {
      let tree: ExactText
      let node: NodeID
      let flag: Flag
      let reach: Reach

      init(of change: Change) {
        tree = ExactText(change.tree)
        node = change.node
        flag = change.flag
        reach = change.reach
      }
    }

    struct Mark {
      let profile: Key
      let slot: Key
      var value: MarkValue
      /// The number of its new entry in the log, until that is saved.
      var sequence: Int64?
    }

    let name: String
    let key: Key
    var head: LogHead
    var profileCount: Int64 = 0
    /// The profiles that have been looked up. `marks` too holds only those that have been.
    var profiles: [ExactText: Profile] = [:]
    var marks: [Place: Mark] = [:]

    init(name: String) {
      self.name = name
      key = Key(name)
      head = LogHead(emptyLog: key)
    }

    /// Takes in a row of `key`, `salt`, `run`, `last_sequence` and `profiles`.
    mutating func read(_ row: Rows.Row) {
      head = LogHead(row)
      profileCount = row.int64(4)
    }

    /// Takes a change if it beats its mark, which must have been looked up.
    mutating func merge(_ change: Change, in run: Int64) {
      let place = Place(of: change)
      let flag = change.flag.rawValue
      guard var mark = marks[place], change.value > mark.value else { return }
      var profile = profiles[place.tree] ?? newProfile(key: mark.profile, tree: change.tree)
      guard change.value.stamp >= profile.wholes[flag].stamp else { return }
      if change.node == .anchor {
        profile.wholes[flag] = change.value
        profile.isSaved = false
        profile.flagsToCollect.insert(change.flag)
      }
      mark.value = change.value
      mark.sequence = head.advance(in: run)
      marks[place] = mark
      profiles[place.tree] = profile
    }

    /// Notes that all is saved, and forgets what was looked up, so that a long transaction stays small.
    mutating func markSaved() {
      head.markSaved()
      profiles = [:]
      marks = [:]
    }

    private mutating func newProfile(key: Key, tree: String) -> Profile {
      profileCount += 1
      return Profile(key: key, number: profileCount, tree: tree)
    }
  }
#endif
