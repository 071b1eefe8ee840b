rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 2480000000
  files:
  - duration:
      nanoseconds: 2480000000
    message_count: 53
    path: bag.db3
    starting_time:
      nanoseconds_since_epoch: 100000000000
  message_count: 53
  relative_file_paths:
  - bag.db3
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 100000000000
  storage_identifier: sqlite3
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /run_info
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 1
    topic_metadata:
      name: /audio/array
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 1\n  durability: 1\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 50
    topic_metadata:
      name: /audio/raw
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 100\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: sensor_msgs/msg/Image
      type_description_hash: 
        RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47
  - message_count: 1
    topic_metadata:
      name: /sound/events
      offered_qos_profiles: "- avoid_ros_namespace_conventions: false\n  deadline:
        {nsec: 854775807, sec: 9223372036}\n  depth: 20\n  durability: 2\n  history:
        1\n  lifespan: {nsec: 854775807, sec: 9223372036}\n  liveliness: 1\n  liveliness_lease_duration:
        {nsec: 854775807, sec: 9223372036}\n  reliability: 1"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: 
        RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  version: 8
