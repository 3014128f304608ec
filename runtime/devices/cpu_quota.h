/* The share of the processors' time that a container or a service manager allows this process. */
#ifndef GPCC_DEVICES_CPU_QUOTA_H
#define GPCC_DEVICES_CPU_QUOTA_H

/* In cores, rounded up, or INT_MAX for no limit. 'membership' is a file like /proc/self/cgroup, and 'mount'
   is the folder where control groups of either version are mounted. */
int gpcc_cpu_quota(const char *membership, const char *mount);

#endif
