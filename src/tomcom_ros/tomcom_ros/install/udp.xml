<?xml version="1.0" encoding="UTF-8"?>
<!--
A node asks for its messages over UDP alone. Over shared memory, one that was killed can start again
and hear nothing: https://github.com/eProsima/Fast-DDS/issues/5053
-->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <participant profile_name="tomcom" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList>
        <locator><udpv4/></locator>
      </defaultUnicastLocatorList>
    </rtps>
  </participant>
</profiles>
