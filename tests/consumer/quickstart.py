import sys

import grpc
from torchenum.v1 import enum_service_pb2, enum_service_pb2_grpc

with grpc.insecure_channel(sys.argv[1]) as channel:
    stub = enum_service_pb2_grpc.EnumServiceStub(channel)
    request = enum_service_pb2.LookupByValueRequest(enum_name="ScalarType", value=15)
    print(stub.LookupByValue(request, timeout=10).constant.name)
