#pragma once

#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "batch/run/pipeline.hpp"
#include "batch/store/writer.hpp"

namespace e2lab {

/// Takes rows from any thread to the results file, if there is one, and then tells their source.
class RowStore {
 public:
  /// Shows the source the rows that the file has.
  RowStore(JobSource& source, const Machine& machine, const Destination& destination);

  /// If another thread is storing rows, it takes this one too, and this thread goes back to work.
  /// A row that cannot be stored is still told, and the first such error is thrown.
  void deliver(Job job, Record record, Catalog more = {});

  std::optional<StoreWriter> writer;

 private:
  struct Row {
    Job job;
    Record record;
    Catalog more;
    std::string entry;
  };

  std::optional<std::uint64_t> add(const Row& row);
  std::uint64_t count(const Record& record);

  JobSource& source_;
  std::uint64_t rows_ = 0;
  /// Only such a row's result says whether the file has it already, so no source can tell before.
  std::unordered_map<std::int64_t, std::uint64_t> told_by_board_;
  std::mutex mutex_;
  std::condition_variable taken_;
  std::vector<Row> waiting_;
  bool storing_ = false;
};

}  // namespace e2lab
