"""The seccomp filter: the system calls that reach other processes, the network, or files' attributes."""

import errno
import os
from contextlib import suppress

from autograder.sandbox.linux import PR_SET_DUMPABLE, PR_SET_PDEATHSIG

DENIED = """
    socket socketpair connect bind listen io_uring_setup
    kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_open pidfd_send_signal pidfd_getfd timer_create
    ptrace process_vm_readv process_vm_writev process_madvise kcmp migrate_pages move_pages
    setsid setpgid setpriority sched_setscheduler sched_setparam sched_setattr ioprio_set
    execve execveat unshare setns mount umount2 chroot pivot_root open_by_handle_at
    shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink memfd_create
    add_key request_key keyctl bpf perf_event_open userfaultfd inotify_init inotify_init1 fanotify_init
    truncate fallocate flock utime utimes futimesat utimensat
"""
# Landlock does not cover these. They succeed and do nothing, so that copying a file in the scratch folder works.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
# Newer than some libseccomp releases: openat2, fchmodat2, setxattrat, removexattrat and file_setattr.
# A filter cannot read the flags of clone3, so that is absent too, and the C library falls back on clone.
ABSENT = (435, 437, 452, 463, 466, 469)
CLONE_FILES, CLONE_THREAD = 0x400, 0x10000
CLONE_NAMESPACES = [1 << 17, *(1 << bit for bit in range(25, 31))]
F_SETOWN, F_SETOWN_EX, F_SETLEASE = 8, 15, 1024  # each can have the kernel signal or stall another process
RLIMIT_CPU = 0
FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR = 0x40086602, 0x401C5820


def compile_filter() -> bytes:
    import pyseccomp as seccomp

    def low_bits(position: int, value: int, mask: int = 0xFFFFFFFF) -> object:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)  # the kernel ignores an int's upper half

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    deny = seccomp.ERRNO(errno.EPERM)
    for action, names in ((deny, DENIED.split()), (seccomp.ERRNO(0), IGNORED.split())):
        for name in names:
            rules.add_rule(action, name)
    for number in ABSENT:
        with suppress(OSError):
            rules.add_rule(seccomp.ERRNO(errno.ENOSYS), number)
    for name in ("prlimit64", "sched_setaffinity"):
        rules.add_rule(deny, name, seccomp.Arg(0, seccomp.NE, 0))
    for command in (F_SETOWN, F_SETOWN_EX, F_SETLEASE):
        rules.add_rule(deny, "fcntl", low_bits(1, command))
    for command in (FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR):
        rules.add_rule(deny, "ioctl", low_bits(1, command))
    # A process that sets itself a time limit is killed, which would look like the machine's doing.
    rules.add_rule(deny, "setrlimit", low_bits(0, RLIMIT_CPU))
    rules.add_rule(deny, "prlimit64", low_bits(1, RLIMIT_CPU), seccomp.Arg(2, seccomp.NE, 0))
    rules.add_rule(deny, "prctl", low_bits(0, PR_SET_PDEATHSIG))
    for flag in CLONE_NAMESPACES:
        rules.add_rule(deny, "clone", low_bits(0, flag, mask=flag))
    # Either would hide open files from the meter.
    rules.add_rule(deny, "prctl", low_bits(0, PR_SET_DUMPABLE))
    rules.add_rule(deny, "clone", low_bits(0, CLONE_THREAD, mask=CLONE_THREAD | CLONE_FILES))
    # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
    for name, position in (("open", 1), ("openat", 2)):
        rules.add_rule(deny, name, low_bits(position, os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE))
    # Through a pipe, since the disk may be full and conda's Python has no `memfd_create`. The filter is under 2 KB.
    read_end, write_end = os.pipe()
    with os.fdopen(read_end, "rb") as program:
        with os.fdopen(write_end, "wb") as pipe:
            rules.export_bpf(pipe)
        return program.read()
