#include "batch/host/host.hpp"

#include <cstdlib>

#include "tests/support.hpp"

namespace e2lab {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20U;

class Host : public testing::Test {
 protected:
  Host() {
    for (const char* name :
         {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"})
      unsetenv(name);
    root_.write("proc/meminfo",
                "MemTotal: 9999999 kB\nMemAvailable: 8388608 kB\nSwapFree: 99999 kB\n");
  }
  [[nodiscard]] HostLimits limits() const { return host_limits(root_ / ""); }

  ScratchFolder root_;
};

TEST_F(Host, TheTightestAncestorOfAUnifiedControlGroupCounts) {
  EXPECT_EQ(limits().memory, 8192 * megabyte);
  root_.write("proc/self/cgroup", "0::/job/step\n");
  root_.write("proc/self/mountinfo",
              "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  root_.write("sys/fs/cgroup/job/cpu.max", "150000 100000\n");
  root_.write("sys/fs/cgroup/job/memory.max", std::to_string(300 * megabyte));
  root_.write("sys/fs/cgroup/job/memory.stat",
              fmt::format("anon {}\nfile 99999999\n", 20 * megabyte));
  root_.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  root_.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(limits().cores, 1);
  EXPECT_EQ(limits().memory, 280 * megabyte);
}

TEST_F(Host, AContainersOlderControlGroupsAreFoundWhereTheyAreMounted) {
  root_.write("proc/self/cgroup", "4:memory:/box/a\n2:cpu,cpuacct:/box/a\n");
  root_.write("proc/self/mountinfo",
              "1 0 0:1 /box/a /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
              "2 0 0:2 /box/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  root_.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  root_.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root_.write("sys/fs/cgroup/memory/memory.limit_in_bytes", std::to_string(64 * megabyte));
  EXPECT_EQ(limits().cores, 1);
  EXPECT_EQ(limits().memory, 64 * megabyte);
}

TEST_F(Host, SlurmsAllowanceCounts) {
  setenv("SLURM_CPUS_PER_TASK", "3", 1);
  setenv("SLURM_MEM_PER_CPU", "100", 1);
  EXPECT_EQ(limits().memory, 300 * megabyte);
  setenv("SLURM_MEM_PER_NODE", "250", 1);
  EXPECT_EQ(limits().memory, 250 * megabyte);
  EXPECT_THAT(limits().from_slurm,
              testing::IsSupersetOf({"SLURM_MEM_PER_NODE=250", "SLURM_MEM_PER_CPU=100"}));
}

TEST_F(Host, ThreadsAndBeamsShareWhatThereIs) {
  Machine machine{.threads = 64};
  fit_to_host(machine, {.address_space = 160 * megabyte});
  EXPECT_EQ(machine.threads, 20);
  EXPECT_EQ(machine.memory(), 40 * megabyte);
}

}  // namespace
}  // namespace e2lab
