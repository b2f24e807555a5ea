import Espalier

/// A history in which the stores meet only through a folder.
extension TreeHistory {
  package func runThroughFolder() async throws {
    let service = SimulatedService(devices: disks.count)
    var tuning = FolderTuning()
    tuning.smallFiles = random.pick([1, 3, 16])
    tuning.fullBytes = random.pick([200, tuning.fullBytes])
    try start()
    try await SyncFolder(service.replicas[0]).create()
    service.deliverAll()
    for _ in 0..<20 + random.below(50) {
      for disk in disks { disk.now += Int64(random.below(3)) }
      try await step(on: random.below(disks.count), service: service, tuning: tuning)
    }

    note("all sync")
    for round in 0... {
      var isQuiet = true
      for index in disks.indices {
        if service.deliverAll() { isQuiet = false }
        if try await requireSynced(sync(index, with: service, tuning: tuning)).hasTransfers {
          isQuiet = false
        }
      }
      if isQuiet, !service.deliverAll() { break }
      try require(round < 8, "a sync never ends")
    }
    try requireAllAlike()
    // A value that was only replaced stays until a compaction, which the join makes.
    var folder = SyncFolder(service.replicas[0])
    folder.tuning.smallFiles = 0
    try await joiner.store.defaultUser.tree().join(from: folder)
    // A file that is cut off for good, and that no device has had, stays until somebody deletes it.
    for file in folder.passedOver { service.replicas[0].files[file.name] = nil }
    for (name, bytes) in service.replicas[0].files {
      note("\(name) has \(secrets.filter(String(decoding: bytes, as: UTF8.self).contains))")
    }
    try judge(relay: service.replicas[0].holds)
  }

  private func step(on index: Int, service: SimulatedService, tuning: FolderTuning) async throws {
    switch random.below(50) {
    case 0..<16: try edit(on: index)
    case 16..<31:
      let isCutOff = random.oneIn(6)
      note("\(index) syncs\(isCutOff ? ", and is cut off" : "")")
      service.replicas[index].writesLeft = isCutOff ? random.below(5) : .max
      defer { service.replicas[index].writesLeft = .max }
      do { try requireSynced(await sync(index, with: service, tuning: tuning)) } catch let error
        as EspalierError
        where error.code == .unreachable && isCutOff
      {}
    case 31..<39:
      note("the service delivers")
      service.deliverSome(&random)
    case 39..<43: note("the service \(service.misbehave(&random))")
    case 43: images.append(try disks[index].image())
    case 44 where !isCalm:
      note("\(index) is restored, or becomes a copy")
      try disks[index].restore(
        images.isEmpty || random.oneIn(2) ? random.pick(disks).image() : random.pick(images))
    case 45 where !isCalm:
      note("\(index) empties its trash")
      try tree(index).nodes.emptyTrash()
    case 46 where purges: try purge(on: index)
    default: try mark(on: index)
    }
    try verify(index)
  }

  private func sync(_ index: Int, with service: SimulatedService, tuning: FolderTuning) async throws
    -> SyncSummary
  {
    var folder = SyncFolder(service.replicas[index])
    folder.tuning = tuning
    return try await disks[index].store.defaultUser.sync(with: folder)
  }
}
