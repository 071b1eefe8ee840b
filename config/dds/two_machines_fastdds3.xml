<?xml version="1.0" encoding="UTF-8"?>
<!-- two_machines.xml, as Fast DDS 3 spells it. Kilted has that version. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="udp_only" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>
      <!-- Whole packets: an IP fragment that is lost ties up the receiver's buffer for half a minute. -->
      <propertiesPolicy>
        <properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties>
      </propertiesPolicy>
    </rtps>
  </participant>
  <!-- By default a lost packet is noticed after three seconds, and until then the audio behind it waits. -->
  <data_writer profile_name="quick_repair" is_default_profile="true">
    <times>
      <heartbeat_period><sec>0</sec><nanosec>25000000</nanosec></heartbeat_period>
    </times>
    <historyMemoryPolicy>PREALLOCATED_WITH_REALLOC</historyMemoryPolicy>
  </data_writer>
</profiles>
