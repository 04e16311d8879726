"""Serves moto on a free loopback port, corrected so that routes read back as on AWS.

Plain moto returns a route as it was given, which hides the drift under test. Here:

1. A target is filed under the field that its prefix names, whichever field it came
   in. A network interface given as GatewayId is refused instead.
2. A route to an instance, or to an interface attached to one, reports both ids.
3. A second route for a destination is refused.
4. A route table remembers the VPN gateways that propagate to it, which moto lacks.

It prints its URL, and ends when its standard input closes, so it cannot outlive a test.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable

from moto.core.responses import EmptyResult
from moto.ec2.exceptions import EC2ClientError, RouteAlreadyExistsError
from moto.ec2.responses import route_tables
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

FIELD_OF_PREFIX = {
    "eigw": "EgressOnlyInternetGatewayId",
    "eni": "NetworkInterfaceId",
    "i": "InstanceId",
    "igw": "GatewayId",
    "nat": "NatGatewayId",
    "pcx": "VpcPeeringConnectionId",
    "tgw": "TransitGatewayId",
    "vgw": "GatewayId",
    "vpce": "VpcEndpointId",
}


def stored_targets(ec2, param):
    """Returns the target fields of a request as AWS would store them."""
    if (param("GatewayId") or "").startswith("eni-"):
        raise EC2ClientError("InvalidGatewayID.NotFound", "no such gateway")
    targets = dict.fromkeys(FIELD_OF_PREFIX.values())
    for field in list(targets):
        if target := param(field):
            targets[FIELD_OF_PREFIX.get(target.split("-")[0], field)] = target
    if interface := targets["NetworkInterfaceId"]:
        instance = ec2.get_network_interface(interface).instance
        targets["InstanceId"] = instance.id if instance else None
    elif instance := targets["InstanceId"]:
        targets["NetworkInterfaceId"] = ec2.get_instance(instance).nics[0].id
    return targets


def refuse_duplicate(ec2, param):
    wanted = param("DestinationCidrBlock") or param("DestinationIpv6CidrBlock")
    for route in ec2.get_route_table(param("RouteTableId")).routes.values():
        taken = (route.destination_cidr_block, route.destination_ipv6_cidr_block)
        if wanted and wanted in taken:
            raise RouteAlreadyExistsError(wanted)


def corrected(action, creating):
    def handler(self):
        param = self._get_param
        targets = stored_targets(self.ec2_backend, param)
        if creating:
            refuse_duplicate(self.ec2_backend, param)
        self._get_param = lambda name, *args, **kwargs: (
            targets[name] if name in targets else param(name, *args, **kwargs)
        )
        return action(self)

    return handler


def correct_routes():
    tables = route_tables.RouteTables
    tables.create_route = corrected(tables.create_route, creating=True)
    tables.replace_route = corrected(tables.replace_route, creating=False)
    # moto prints a route's origin and state once for each target; keep one copy.
    route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE = (
        route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE.replace(
            "{% if route.instance %}",
            "{% if route.instance and route.interface %}"
            "<instanceId>{{ route.instance.id }}</instanceId>{% elif route.instance %}",
        )
    )


def propagation(
    change: Callable[[set[str], str], None],
) -> Callable[[route_tables.RouteTables], EmptyResult]:
    def handler(self: route_tables.RouteTables) -> EmptyResult:
        table = self.ec2_backend.get_route_table(self._get_param("RouteTableId"))
        change(vars(table).setdefault("vgws", set()), self._get_param("GatewayId"))
        return EmptyResult()

    return handler


def add_propagation() -> None:
    route_tables.RouteTables.enable_vgw_route_propagation = propagation(set.add)
    route_tables.RouteTables.disable_vgw_route_propagation = propagation(set.discard)
    route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE = route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE.replace(
        "</routeSet>",
        "</routeSet><propagatingVgwSet>{% for id in route_table.vgws %}"
        "<item><gatewayId>{{ id }}</gatewayId></item>{% endfor %}</propagatingVgwSet>",
    )


def main():
    os.environ["MOTO_IAM_LOAD_MANAGED_POLICIES"] = "true"
    correct_routes()
    add_propagation()
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app = DomainDispatcherApplication(create_backend_app)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.port}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
